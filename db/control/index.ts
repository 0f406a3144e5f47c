import { and, eq, gt, isNull, like, sql } from 'drizzle-orm';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { distinct } from '../../lib/collections.ts';
import { DEFAULT_PROJECT } from '../../lib/vocabulary.ts';
import { bindersOf, type Context, inTransaction } from '../context.ts';
import { reindexAfter } from '../lifecycle/reindex-jobs.ts';
import { announce } from '../sessions/changes.ts';
import { select, selectDistinct } from '../sql/db.ts';
import { keys, rollups, settings } from '../sql/tables.ts';
import { acquireLease, releaseLease } from './leases.ts';
import { documentName, getSetting, holdSetting, setSetting } from './settings.ts';

export type StoredKey = typeof keys.$inferSelect;

const PROJECT = sql.placeholder('project');
const allKeys = () => select().from(keys).orderBy(keys.createdAt, keys.id);

const nextProject = () =>
  select({ project: rollups.project })
    .from(rollups)
    .where(gt(rollups.project, PROJECT))
    .orderBy(rollups.project)
    .limit(1);

async function listProjects({ db }: Context): Promise<string[]> {
  const projects = [DEFAULT_PROJECT];
  for (let next = await db.first(nextProject, { project: '' }); next; next = await db.first(nextProject, next))
    projects.push(next.project);
  for (const { project } of await db.all(selectDistinct({ project: keys.project }).from(keys))) projects.push(project);
  const configured = select({ name: settings.name })
    .from(settings)
    .where(sql`${like(settings.name, 'project %')} or ${like(settings.name, 'document %')}`);
  for (const { name } of await db.all(configured)) projects.push(name.split(' ')[1] ?? DEFAULT_PROJECT);
  return distinct(projects);
}

function updateSettings(context: Context, project: string, changes: Partial<ProjectSettings>): Promise<void> {
  return inTransaction(context, async ({ db, projects }) => {
    const stored = JSON.parse(await holdSetting(db, `project ${project}`, '{}'));
    const before = (await projects.load(db, project)).settings;
    await setSetting(db, `project ${project}`, JSON.stringify({ ...stored, ...changes }));
    await reindexAfter(db, project, before, (await projects.load(db, project)).settings);
    await announce(db, [{ project }]);
  });
}

function addKey(context: Context, key: Omit<StoredKey, 'createdAt' | 'revokedAt'>, { onlyFirst = false } = {}) {
  return inTransaction(context, async ({ db, now }) => {
    await db.dialect.claim(db, ['keys']);
    if (onlyFirst && (await db.first(select().from(keys).limit(1)))) return false;
    await db.insert(keys, [{ ...key, createdAt: now(), revokedAt: null }]);
    return true;
  });
}

function swapDocument(context: Context, project: string, name: string, expected: unknown, next: unknown) {
  return inTransaction(context, async ({ db }) => {
    const unchanged = (await holdSetting(db, documentName(project, name), 'null')) === JSON.stringify(expected);
    if (unchanged) await setSetting(db, documentName(project, name), JSON.stringify(next));
    return unchanged;
  });
}

/** What belongs to no session. Its writes are short, so they share the thread that acknowledges events. */
export function openControl(context: Context) {
  const { plain } = bindersOf(context);
  const { db, now, projects } = context;
  return {
    keys: {
      /** Of every project, revoked ones too, oldest first. */
      listKeys: () => db.all(allKeys),
      /** With `onlyFirst`, nothing is added if any key was ever made. Returns whether it was added. */
      addKey: plain(addKey),
      async revokeKey(id: string): Promise<void> {
        await db.update(keys, { revokedAt: now() }, and(eq(keys.id, id), isNull(keys.revokedAt)));
      },
    },
    projects: {
      /** Every project that has a session, a key or settings; the default one always. */
      listProjects: plain(listProjects),
      getSettings: async (project: string) => (await projects.load(db, project)).settings,
      /** Stored sessions follow in the background, and count as backlog until then. */
      updateSettings: plain(updateSettings),
    },
    jobs: {
      /** What `putDocument` stored under this name. */
      getDocument: async (project: string, name: string): Promise<unknown> =>
        JSON.parse((await getSetting(db, documentName(project, name))) ?? 'null'),
      /** Keeps a small JSON value that belongs to no session, such as a report. */
      putDocument: (project: string, name: string, value: unknown) =>
        setSetting(db, documentName(project, name), JSON.stringify(value)),
      /** Stores `next` only if the document still equals `expected`, as `getDocument` gave it. */
      swapDocument: plain(swapDocument),
      /** Takes or renews a lease for `ms`. False while another holder has it. */
      acquireLease: plain(acquireLease),
      releaseLease: plain(releaseLease),
      /** The time that all servers on this store go by. */
      clock: async () => now(),
    },
  };
}

export type Control = ReturnType<typeof openControl>;
