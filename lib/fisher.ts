export interface GroupCounts {
  sessions: number;
  affected: number;
}

export const without = (all: GroupCounts, part: GroupCounts): GroupCounts => ({
  sessions: all.sessions - part.sessions,
  affected: all.affected - part.affected,
});

export const rateOf = ({ sessions, affected }: GroupCounts) => (sessions > 0 ? affected / sessions : 0);

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return logFactorials[n] ?? 0;
}

const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

/**
 * -log10 of the chance that a group of this size, drawn from `all` at random, holds so many affected sessions or more
 * (Fisher's exact test). 0 for a group that is no worse than the rest.
 */
export function evidenceOf(group: GroupCounts, all: GroupCounts): number {
  if (rateOf(group) <= rateOf(all)) return 0;
  const unaffected = all.sessions - all.affected;
  const logFirst =
    logChoose(all.affected, group.affected) +
    logChoose(unaffected, group.sessions - group.affected) -
    logChoose(all.sessions, group.sessions);
  // The tail is summed relative to its first term, which may be too small for a float.
  let tail = 0;
  for (let k = group.affected, term = 1; term > 1e-12; k++) {
    tail += term;
    term *= ((all.affected - k) * (group.sessions - k)) / ((k + 1) * (unaffected - group.sessions + k + 1));
  }
  return Math.max(0, -(logFirst + Math.log(tail)) / Math.LN10);
}
