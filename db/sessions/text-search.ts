import { and, or, sql } from 'drizzle-orm';
import { phraseOf } from '../../lib/search/words.ts';
import type { Context } from '../context.ts';
import { sessionsById, sessionsHolding } from '../events/session-lookup.ts';
import type { Condition } from '../sql/backend.ts';
import { sessions } from '../sql/tables.ts';

/** The keys of the sessions that have this text as their id or as one of their traces' ids. */
async function keysNamed({ db }: Context, project: string, text: string): Promise<number[]> {
  const traceId = /^(?:trace_)?([0-9a-f]{32})$/.exec(text.toLowerCase())?.[1];
  const holders = traceId ? await sessionsHolding(db, project, [traceId]) : [];
  const rows = await db.all(sessionsById, { project, ids: [text, ...holders.map(({ id }) => id)] });
  return rows.map(({ key }) => key);
}

/** The sessions that hold all these words and phrases, or are named by them. With `paged`, only the first few are wanted. */
export async function holdingText(
  context: Context,
  project: string,
  texts: string[],
  paged: boolean,
): Promise<Condition> {
  const { db, unindexedMatches } = context;
  const indexed = (some: string[]) => db.driver.search.matching(db, some.map(phraseOf), paged);
  const others = new Map<string, number[]>();
  for (const text of texts)
    others.set(text, [...(await keysNamed(context, project, text)), ...(unindexedMatches?.get(text) ?? [])]);
  if ([...others.values()].every((keys) => keys.length === 0)) return indexed(texts);

  const parts: Condition[] = [];
  for (const [text, keys] of others) {
    const found = await indexed([text]);
    const listed = db.driver.among(sessions.key, keys);
    parts.push({
      test: or(found.test, listed) ?? listed,
      keys: found.keys && sql`${found.keys} union all select ${sessions.key} from ${sessions} where ${listed}`,
    });
  }
  return { test: and(...parts.map(({ test }) => test)) ?? sql`false`, keys: parts.find(({ keys }) => keys)?.keys };
}
