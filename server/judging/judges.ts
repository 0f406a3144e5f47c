import type { JudgeStatus } from '../../lib/api/judges.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { TurnreelError } from '../../lib/errors.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { boundTerm } from '../../lib/query/write.ts';
import { excerpt } from '../../lib/text.ts';
import { SECOND } from '../../lib/units.ts';
import type { Job } from '../jobs/repeat.ts';
import type { Services } from '../services.ts';
import { Bench } from './bench.ts';

/** The judges of one project. */
class Judges {
  private readonly benches = new Map<string, Bench>();

  constructor(
    private readonly services: Services,
    private readonly project: string,
  ) {}

  async list(): Promise<JudgeStatus[]> {
    return Promise.all((await this.all()).map((judge) => this.benchOf(judge).status(judge)));
  }

  async find(name: string): Promise<{ judge: Judge; bench: Bench }> {
    const judge = (await this.all()).find((known) => known.name === name);
    if (judge) return { judge, bench: this.benchOf(judge) };
    throw new TurnreelError(
      'not_found',
      `There is no judge "${excerpt(name, 60)}". "turnreel judge list" shows those there are.`,
    );
  }

  /** Adds the judge, or replaces the one of its name. */
  async put(judge: Judge): Promise<JudgeStatus> {
    if (judge.watch !== null) parseQuery(judge.watch);
    const old = await this.services.store.judges.putJudge(this.project, judge);
    const bench = this.benchOf(judge);
    if (old && JSON.stringify(old) !== JSON.stringify(judge)) await bench.cancel();
    // The store rereads every session in the background. The judge's own must show the new pass score at once.
    if (old?.passScore !== judge.passScore)
      await this.services.store.editor.reindex(this.project, {
        query: parseQuery(boundTerm('judge', '>=', 0, judge.name)),
      });
    return bench.status(judge);
  }

  async remove(name: string): Promise<void> {
    const { bench } = await this.find(name);
    await this.services.store.judges.removeJudge(this.project, name);
    await bench.clear();
  }

  /** Only begins the work, so that a slow judge holds up no other. */
  async attend(): Promise<void> {
    const settings = await this.services.store.projects.getSettings(this.project);
    for (const judge of settings.judges) this.benchOf(judge).attend(judge, settings);
  }

  async rest(): Promise<void> {
    await Promise.all([...this.benches.values()].map((bench) => bench.rest()));
  }

  private async all(): Promise<Judge[]> {
    return (await this.services.store.projects.getSettings(this.project)).judges;
  }

  private benchOf({ name }: Judge): Bench {
    const bench = this.benches.get(name) ?? new Bench(this.services, this.project, name);
    this.benches.set(name, bench);
    return bench;
  }
}

const byServer = new WeakMap<Services, Map<string, Judges>>();

/** Routes and the job share these, so that a cancellation reaches this server's own work at once. */
export function judgesOf(services: Services, project: string): Judges {
  const byProject = byServer.get(services) ?? new Map<string, Judges>();
  const judges = byProject.get(project) ?? new Judges(services, project);
  byServer.set(services, byProject.set(project, judges));
  return judges;
}

/** Resolves once this server's runs have given up their leases. */
export async function judgesAtRest(services: Services): Promise<void> {
  await Promise.all([...(byServer.get(services)?.values() ?? [])].map((judges) => judges.rest()));
}

export const judgingJob: Job = {
  name: 'judging',
  everyMs: 5 * SECOND,
  run: (services, project) => judgesOf(services, project).attend(),
};
