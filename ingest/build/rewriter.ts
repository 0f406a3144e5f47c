import type { Context } from '../../db/context.ts';
import { contentsOf } from '../../db/events/contents.ts';
import type { Rewriter } from '../../db/lifecycle/maintenance.ts';
import type { Project } from '../../db/projects/cache.ts';
import type { Change } from '../../db/sessions/change.ts';
import { Conflict, Outage } from '../../db/sql/backend.ts';
import type { SessionRow } from '../../db/sql/tables.ts';
import type { ReportError } from '../../db/store.ts';
import { assemble } from '../../lib/assembly/assemble.ts';
import { evidenceOf } from '../../lib/assembly/digest.ts';
import { skeletonOf } from '../../lib/assembly/skeleton.ts';
import { summarize } from '../../lib/assembly/summarize.ts';
import { SessionEvents } from '../../lib/pack/session-events.ts';
import { Batch } from './batch.ts';
import type { BuilderCache } from './cache.ts';
import { LiveSession } from './live-session.ts';

/** False if the session now shows other reasons than its summary did: the summary is mended, and decides next time. */
function dropContent(change: Change, row: SessionRow, events: SessionEvents, project: Project): boolean {
  const options = project.assemblyOf(row);
  const session = assemble(events.byId.values(), options);
  const isCurrent = evidenceOf(session, summarize(session)) === row.evidence;
  if (isCurrent)
    for (const skeleton of skeletonOf(session, [...events.byId.values()])) events.byId.set(skeleton.id, skeleton);
  const { digest, delta } = new LiveSession(events).build({
    options,
    repack: isCurrent,
    search: isCurrent ? 'title' : 'replace',
  });
  change.write(row, isCurrent ? { ...row, tier: 'dropped', verdict: 0 } : row, digest, delta, project.failedWhen);
  return isCurrent;
}

export function openRewriter(context: Context, cache: BuilderCache, report: ReportError): Rewriter {
  return {
    async sampleOut(change, rows) {
      const contentOf = await contentsOf(context, rows);
      const done = { kept: 0, dropped: 0 };
      for (const row of rows) {
        const project = await context.projects.load(context.db, row.project);
        cache.take(row);
        try {
          const events = new SessionEvents((await contentOf(row)).parts);
          if (dropContent(change, row, events, project)) done.dropped++;
        } catch (error) {
          if (error instanceof Outage) throw error;
          // Keeping it loses nothing, and lets the sessions behind it have their verdicts.
          change.update(row, { tier: 'hot', verdict: 0 });
          report(`sampling out the session ${row.id}, which is kept`, error);
          done.kept++;
        }
      }
      return done;
    },

    async packWhole(rows) {
      const unreadable: number[] = [];
      for (const row of rows) {
        try {
          const batch = new Batch(context, cache, row.project);
          await batch.repack(row.id);
          await batch.commit();
        } catch (error) {
          if (error instanceof Outage || error instanceof Conflict) throw error;
          report(`packing the session ${row.id}`, error);
          unreadable.push(row.key);
        }
      }
      return unreadable;
    },
  };
}
