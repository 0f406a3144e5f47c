/** The chance that a standard normal value lies this far from zero, by a formula good to 1e-7 (Abramowitz and Stegun, 7.1.26). */
function twoTails(z: number): number {
  const x = Math.abs(z) / Math.SQRT2;
  const t = 1 / (1 + 0.3275911 * x);
  const terms = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
  return terms.reduce((sum, term) => (sum + term) * t, 0) * Math.exp(-x * x);
}

/**
 * The Mann-Whitney test, with ties: whether the values of `b` tend to lie above or below those of `a`. It goes by
 * ranks, because a few very slow or costly sessions would sway a test of means.
 */
export function rankTest(a: readonly number[], b: readonly number[]): { pValue: number; rose: boolean } {
  const [first, second] = [Float64Array.from(a).sort(), Float64Array.from(b).sort()];
  const n = a.length + b.length;
  let wins = 0;
  let ties = 0;
  for (let i = 0, j = 0; i + j < n; ) {
    const value = Math.min(first[i] ?? Infinity, second[j] ?? Infinity);
    const [below, before] = [i, j];
    while (first[i] === value) i++;
    while (second[j] === value) j++;
    wins += ((j - before) * (below + i)) / 2;
    const tied = i - below + j - before;
    ties += tied ** 3 - tied;
  }
  const pairs = a.length * b.length;
  const variance = (pairs / 12) * (n + 1 - ties / (n * (n - 1)));
  const excess = wins - pairs / 2;
  return {
    pValue: variance > 1e-9 ? twoTails(Math.max(0, Math.abs(excess) - 0.5) / Math.sqrt(variance)) : 1,
    rose: excess > 0,
  };
}
