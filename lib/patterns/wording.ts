import { countOf, formatCost, formatCount } from '../figures.ts';
import type { Pattern, Patterns, PatternTarget, Review } from './api.ts';

/* Sentences that the API, the terminal and the viewer share. */

const VERBS: Record<PatternTarget, string> = { failed: 'failed', slow: 'were slow' };

function percent(share: number): string {
  if (share > 0 && share < 0.01) return 'under 1%';
  return share > 0.99 && share < 1 ? 'over 99%' : `${Math.round(100 * share)}%`;
}

export function sentenceOf(
  { agent, label, sessions, affected, rate, rateWithout }: Omit<Pattern, 'sentence'>,
  target: PatternTarget,
  namesAgent = false,
): string {
  const others = namesAgent && agent !== null ? `${agent}'s others` : 'the others';
  const counts = `${formatCount(affected)} of ${formatCount(sessions)} such sessions ${VERBS[target]}`;
  return `${label}: ${counts} (${percent(rate)}), against ${percent(rateWithout)} of ${others}.`;
}

export const liftText = (lift: number | null) => (lift === null ? 'only here' : `${lift.toFixed(lift < 10 ? 1 : 0)}×`);

export function headlineOf({ target, sessions, affected }: Patterns): string {
  const compared = countOf(sessions, target === 'failed' ? 'finished session' : 'timed session');
  const verb = target === 'failed' ? 'failed' : "took as long as their agent's P90 or longer";
  return `${formatCount(affected)} of ${compared} ${verb}.`;
}

export function whyNoPatterns({ target, sessions, affected }: Patterns): string {
  if (sessions === 0) {
    return target === 'failed'
      ? 'There are no finished sessions to compare.'
      : 'An agent needs ten timed sessions before any counts as slow.';
  }
  if (affected === 0) return `None of these sessions ${VERBS[target]}.`;
  if (affected === sessions) return 'All of them failed, so there is nothing to compare them with. Widen the query.';
  return `No trait sets the ${target} sessions apart by more than chance would. More sessions may show one.`;
}

export function reviewBasis({ model, reviewed, candidates, costUsd, discardedIds }: Review): string {
  if (candidates === 0) return 'The last 7 days had no failed or slow session to read.';
  const read = `${model} read ${formatCount(reviewed)} of ${countOf(candidates, 'session')} for ${formatCost(costUsd)}.`;
  return discardedIds > 0 ? `${read} Discarded ${countOf(discardedIds, 'cited id')} that it was not sent.` : read;
}

/** A review's `error` when nothing went wrong. */
export const CANCELLED = 'The review was cancelled.';
