import { withDeadline } from '../../db/archive/deadline.ts';
import { type Context, inTransaction } from '../../db/context.ts';
import { lackOfRoom } from '../../db/events/capacity.ts';
import { damageOf, damageProblems } from '../../db/events/damage.ts';
import { advanceReindex, nextReindexes } from '../../db/jobs/reindex-jobs.ts';
import { Maintenance } from '../../db/lifecycle/maintenance.ts';
import { WriteQueue } from '../../db/lifecycle/write-queue.ts';
import { unlessDiskFull } from '../../db/sqlite/files.ts';
import type { ReportError, Upkeep } from '../../db/store.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { BuilderCache } from './cache.ts';
import { openEditor } from './editor.ts';
import { FaultLog } from './fault-log.ts';
import { reindex, shareDone } from './reindex.ts';
import { openRewriter } from './rewriter.ts';
import { SessionBuilder } from './session-builder.ts';
import { Shares } from './shares.ts';

const SESSIONS_PER_REINDEX_STEP = 500;

export interface Server {
  /** Tells this server from the others on its database. */
  id: string;
  report: ReportError;
}

/** All of one server's changes to sessions. It has no timers: `runInBackground` calls its `steps`. */
export function openBuilding(patient: Context, server: Server) {
  // A change to a cold session reads the archive, and all other building waits meanwhile.
  const context = { ...patient, archive: patient.archive && withDeadline(patient.archive, patient.now) };
  const { report } = server;
  const work = new WriteQueue(context);
  const faults = new FaultLog(report);
  const cache = new BuilderCache(faults);
  const shares = new Shares(context, server.id);
  const builder = new SessionBuilder(context, { work, cache, shares, report });
  const maintenance = new Maintenance(patient, work, openRewriter(context, cache, report), server);

  const upkeep: Upkeep = {
    catchUp: () => builder.catchUp(),
    async maintain() {
      await builder.catchUp('crashed').catch(unlessDiskFull);
      return maintenance.run({ thorough: true });
    },
    problems: async (project) => [
      ...(await maintenance.problems()),
      ...builder.problems(project),
      ...faults.problems(project),
      ...(await damageProblems(context, project)),
    ],
    damageOf: (project, id) => damageOf(context, project, id),
    lackOfRoom: () => lackOfRoom(context),
  };

  /** Goes on with each project's rebuild, and says how far along its sessions each one is. */
  async function reindexSome() {
    const own = (await nextReindexes(context.db)).filter(({ project }) => shares.isOwn(project));
    const steps = await Promise.allSettled(
      own.map(async ({ project, job }) => {
        const request = { query: parseQuery(job.query), cursor: job.cursor, limit: SESSIONS_PER_REINDEX_STEP };
        const { nextCursor } = await reindex(context, work, cache, project, request);
        await inTransaction(context, ({ db }) => advanceReindex(db, project, job, nextCursor));
        return { project, query: job.query, done: nextCursor === null ? 1 : await shareDone(context, nextCursor) };
      }),
    );
    const progress = steps.flatMap((step) => (step.status === 'fulfilled' ? step.value : []));
    // A project that cannot go on holds up no other.
    if (progress.length === 0 && steps[0]?.status === 'rejected') throw steps[0].reason;
    return progress;
  }

  return {
    editor: openEditor(context, { work, cache, builder, maintenance }),
    upkeep,
    cache,
    steps: {
      buildSome: () => builder.buildSome(),
      reindexSome,
      async maintainSome() {
        cache.sweep();
        await maintenance.run({ thorough: false });
      },
    },
    /** Finishes the piece of work in hand. What is left in the inbox is built at the next start, or by another server. */
    async close(): Promise<void> {
      await work.finish();
      await shares.leave().catch(() => {});
    },
  };
}

export type Building = ReturnType<typeof openBuilding>;
