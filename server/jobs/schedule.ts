import { setTimeout as sleep } from 'node:timers/promises';
import { logFailure } from '../log.ts';
import type { Services } from '../services.ts';

/**
 * A task that every server repeats for every project. What must happen only once, `run` does as a `Job`.
 * It must return soon after `services.stopping` is aborted.
 */
export interface Schedule {
  name: string;
  everyMs: number;
  run(services: Services, project: string): Promise<void>;
}

/** Resolves once the server is stopping and `run` has returned. A slow or failing project holds up no other. */
export async function repeat({ name, everyMs, run }: Schedule, services: Services): Promise<void> {
  const { store, stopping, log } = services;
  const busy = new Map<string, Promise<unknown>>();
  const report = (project?: string) => (error: unknown) => {
    if (!stopping.aborted) logFailure(log, name, error, project);
  };
  while (await sleep(everyMs, true, { signal: stopping }).catch(() => false)) {
    for (const project of (await store.projects.listProjects().catch(report())) ?? []) {
      if (busy.has(project) || stopping.aborted) continue;
      const ended = run(services, project).catch(report(project));
      busy.set(
        project,
        ended.finally(() => busy.delete(project)),
      );
    }
  }
  await Promise.all(busy.values());
}
