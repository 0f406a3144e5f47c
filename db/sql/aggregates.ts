import { type Column, type SQL, sql } from 'drizzle-orm';

/** A sum that is 0 over no rows, and cannot overflow an integer. */
export const total = (value: Column | SQL) => sql<number>`coalesce(sum(cast(${value} as double precision)), 0)`;

export const countWhere = (condition: SQL | undefined) => sql<number>`count(*) filter (where ${condition})`;

/** For `group by`: PostgreSQL does not see that two expressions with parameters are the same. */
export const FIRST_COLUMN = sql`1`;
