import { setImmediate as nextTurn } from 'node:timers/promises';
import { and, count, inArray } from 'drizzle-orm';
import { invalid } from '../../lib/errors.ts';
import { type Query, textTerms } from '../../lib/query/parse.ts';
import { formatCount } from '../../lib/render/figures.ts';
import { phraseOf } from '../../lib/search/words.ts';
import { assemble } from '../../lib/session/assemble.ts';
import { phrasesIn } from '../../lib/session/matches.ts';
import type { Context } from '../context.ts';
import { contentsOf, eventsIn } from '../events/contents.ts';
import { sessionBatches } from '../sessions/batches.ts';
import { filterFor } from '../sessions/plan.ts';
import { select } from '../sql/db.ts';
import { sessions } from '../sql/tables.ts';
import { pendingReindexes } from './reindex-jobs.ts';

const MAX_SCANNED = 50_000;
const BATCH_SIZE = 20;

/**
 * Reads the sessions whose content is not in the search index, and returns the keys of those that hold each text of
 * the query. Deleting by text needs this, or it would leave behind what it was asked to remove.
 */
export async function scanForTexts(context: Context, project: string, query: Query): Promise<Map<string, number[]>> {
  const { db, projects } = context;
  const terms = textTerms(query).map(({ text }) => ({ text, phrase: phraseOf(text), keys: [] as number[] }));
  if (terms.length === 0) return new Map();
  const fields = query.type === 'and' ? query.terms.filter((term) => textTerms(term).length === 0) : [];
  const indexIsCurrent = (await pendingReindexes(db, project)).length === 0;
  const unindexed = and(
    await filterFor(context, project, { type: 'and', terms: fields, start: 0, end: 0 }),
    indexIsCurrent ? inArray(sessions.tier, ['cold', 'dropped']) : undefined,
  );
  const total = (await db.first(select({ sessions: count() }).from(sessions).where(unindexed)))?.sessions ?? 0;
  if (total > MAX_SCANNED) {
    throw invalid(
      `Nothing was deleted. Deleting by text reads every cold and dropped session that could match, ${formatCount(MAX_SCANNED)} at most, and there are ${formatCount(total)}. Add a field such as user:, tier: or started:, and delete in parts.`,
    );
  }
  const { assemblyOf } = await projects.load(db, project);
  const phrases = terms.map(({ phrase }) => phrase);
  for await (const rows of sessionBatches(db, BATCH_SIZE, unindexed)) {
    const contentOf = await contentsOf(context, rows);
    for (const row of rows) {
      const held = phrasesIn(assemble(eventsIn(await contentOf(row)), assemblyOf(row)), phrases);
      for (const { phrase, keys } of terms) if (held.has(phrase)) keys.push(row.key);
    }
    await nextTurn();
  }
  return new Map(terms.map(({ text, keys }) => [text, keys]));
}
