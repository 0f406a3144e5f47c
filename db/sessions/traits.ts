import { and, sql } from 'drizzle-orm';
import { groupBy } from '../../lib/collections.ts';
import type { Traits } from '../../lib/traits.ts';
import type { Context } from '../context.ts';
import { select } from '../sql/db.ts';
import { facets, toolCalls } from '../sql/tables.ts';
import { type ListRequest, sessionRows } from './paging.ts';
import { summarizer } from './summaries.ts';

export async function listTraits(
  context: Context,
  project: string,
  request: ListRequest,
): Promise<{ sessions: Traits[]; nextCursor: string | null }> {
  const { db } = context;
  const { rows, nextCursor } = await sessionRows(context, project, request);
  const keys = rows.map(({ key }) => key);
  const { sessionKey, turn, name, error, position } = toolCalls;
  const calls = await db.all(
    select({ sessionKey, turn, name, error })
      .from(toolCalls)
      .where(db.driver.among(sessionKey, keys))
      .orderBy(sessionKey, position),
  );
  const wanted = sql`(${facets.field} like 'meta.%' or ${facets.field} like 'score.%' or ${facets.field} = 'feedback')`;
  const values = await db.all(
    select()
      .from(facets)
      .where(and(db.driver.among(facets.sessionKey, keys), wanted))
      .orderBy(facets.field, facets.value),
  );
  const callsOf = groupBy(calls, (call) => call.sessionKey);
  const valuesOf = groupBy(values, (value) => value.sessionKey);
  const summaryOf = await summarizer(context, rows);
  const sessions = rows.map((row): Traits => {
    const byField = groupBy(valuesOf.get(row.key) ?? [], ({ field }) => field);
    const valuesUnder = (prefix: string) =>
      Object.fromEntries(
        [...byField].flatMap(([field, own]) =>
          field.startsWith(prefix) ? [[field.slice(prefix.length), own.map(({ value }) => value)]] : [],
        ),
      );
    return Object.assign(summaryOf(row), {
      calls: (callsOf.get(row.key) ?? []).map(({ turn, name, error }) => ({ turn, name, error })),
      setup: row.setup,
      metadata: valuesUnder('meta.'),
      scores: valuesUnder('score.'),
      negativeFeedback: byField.get('feedback')?.some(({ value }) => value === 'negative') ?? false,
    });
  });
  return { sessions, nextCursor };
}
