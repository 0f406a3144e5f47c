import { sql } from 'drizzle-orm';
import { reasonBits } from '../../lib/sampling/verdict.ts';
import type { KeepReason } from '../../lib/vocabulary.ts';
import type { Context } from '../context.ts';
import { keepBits } from '../sampling/keep-rules.ts';
import type { Condition } from '../sql/backend.ts';

/** The sessions that are kept for any of these reasons. */
export async function keptFor(context: Context, project: string, reasons: readonly KeepReason[]): Promise<Condition> {
  return { test: sql`(${await keepBits(context, project, { reasons })} & ${reasonBits(reasons)}) != 0` };
}
