import { createHash } from 'node:crypto';
import { eq } from 'drizzle-orm';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { type Context, inTransaction } from '../context.ts';
import { reindexAfter } from '../jobs/reindex-jobs.ts';
import { announce } from '../revisions.ts';
import { conflictOn, deleteFrom, insertInto } from '../sql/db.ts';
import { judges, projects } from './tables.ts';

/** Makes one change at a time among all servers, so that none is lost. Resolves to the settings as they were. */
export function changeSettings(
  context: Context,
  project: string,
  changesTo: (before: ProjectSettings) => Partial<ProjectSettings>,
): Promise<ProjectSettings> {
  return inTransaction(context, async ({ db }) => {
    await db.driver.claim(db, [`settings of ${project}`]);
    const before = await context.projects.load(db, project);
    const changes = changesTo(before.settings);
    const { judges: list, ...columns } = changes;
    // The version is random. A counter could repeat after a rollback or a restore, and servers would then keep
    // outdated settings.
    const settingsVersion = createHash('sha256')
      .update(JSON.stringify([before.version, before.settings, changes]))
      .digest('base64');
    const set = { ...columns, settingsVersion };
    await db.run(
      insertInto(projects)
        .values({ name: project, ...set })
        .onConflictDoUpdate({ target: conflictOn(projects.name), set }),
    );
    if (list) await db.run(deleteFrom(judges).where(eq(judges.project, project)));
    if (list?.length)
      await db.run(insertInto(judges).values(list.map((judge, position) => ({ ...judge, project, position }))));
    await reindexAfter(db, project, before.settings, (await context.projects.load(db, project)).settings);
    await announce(db, [{ project }]);
    return before.settings;
  });
}
