import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { Context } from '../context.ts';
import { FIRST_COLUMN } from '../sql/aggregates.ts';
import { select } from '../sql/db.ts';
import { facets } from '../sql/tables.ts';

const MAX_KEYED_FIELDS = 500;

/** A skip scan: it takes one step in the index for each field, however many values the field has. */
export async function keyedFields({ db }: Context, project: string): Promise<string[]> {
  const field = sql<string>`${db.driver.indexed(facets.field)}`;
  const fields: string[] = [];
  for (let after: string | undefined = ''; after !== undefined && fields.length < MAX_KEYED_FIELDS; ) {
    const later: SQL | undefined = and(eq(facets.project, project), sql`${field} > ${after}`);
    const next: { field: string; whole: string } | undefined = await db.first(
      select({ field, whole: facets.field }).from(facets).where(later).orderBy(FIRST_COLUMN).limit(1),
    );
    after = next?.field;
    if (next && /^\w+\./.test(next.whole)) fields.push(next.whole);
  }
  return fields;
}
