import type { Tokens } from '../api/session.ts';
import { asAmount, type Json } from '../json/values.ts';
import type { Usage } from './step.ts';

export type ReportedUsage = Partial<Record<keyof Usage, Json | undefined>>;

/** What a sender is known to leave out of its input and output counts. */
export interface Habit {
  cacheApart?: boolean;
  reasoningApart?: boolean;
}

export function readUsage(reported: ReportedUsage, habit?: Habit): Usage | undefined {
  const counts = {
    input: asAmount(reported.input),
    cached: asAmount(reported.cached),
    cacheWrite: asAmount(reported.cacheWrite),
    output: asAmount(reported.output),
    reasoning: asAmount(reported.reasoning),
  };
  if ((counts.input ?? counts.cached ?? counts.cacheWrite ?? counts.output ?? counts.reasoning) === undefined)
    return undefined;
  const { input = 0, cached = 0, cacheWrite = 0, output = 0, reasoning = 0 } = counts;
  const cache = cached + cacheWrite;
  const usage: Usage = {
    // A part larger than its whole shows that it was left out.
    input: habit?.cacheApart || cache > input ? input + cache : input,
    cached,
    cacheWrite,
    output: habit?.reasoningApart || reasoning > output ? output + reasoning : output,
    reasoning,
  };
  const hour = Math.min(asAmount(reported.cacheWriteHour) ?? 0, cacheWrite);
  if (hour > 0) usage.cacheWriteHour = hour;
  return usage;
}

export function reportsTokens(usage: Usage | undefined): usage is Usage {
  return usage !== undefined && usage.input + usage.output > 0;
}

/** Two reports of one call: each may lack a count, neither invents one. */
export function mergeUsage(a: Usage | undefined, b: Usage | undefined): Usage | undefined {
  if (!a || !b) return a ?? b;
  const larger = (key: keyof Usage) => Math.max(a[key] ?? 0, b[key] ?? 0);
  return readUsage({
    input: larger('input'),
    cached: larger('cached'),
    cacheWrite: larger('cacheWrite'),
    cacheWriteHour: larger('cacheWriteHour'),
    output: larger('output'),
    reasoning: larger('reasoning'),
  });
}

export function sumTokens(usages: Iterable<Usage | undefined>): Tokens {
  const total = { input: 0, cached: 0, cacheWrite: 0, output: 0, reasoning: 0 };
  for (const usage of usages) {
    if (!usage) continue;
    total.input += usage.input;
    total.cached += usage.cached;
    total.cacheWrite += usage.cacheWrite;
    total.output += usage.output;
    total.reasoning += usage.reasoning;
  }
  return total;
}
