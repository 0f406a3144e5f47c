import { sumOf } from '../collections.ts';
import type { Comparison } from './api.ts';

/** Divisible by every number of trials up to 10. Rounding other rates to it leaves the test valid. */
const STEPS = 2520;
const MOST_EXACT_WORK = 50_000_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The chance that a random subset of `sizes` sums to `most` or less. */
function chanceOfAtMost(sizes: number[], most: number): number {
  const chances = new Float64Array(most + 1);
  chances[0] = 1;
  for (const size of sizes) {
    for (let sum = most; sum >= 0; sum--) {
      chances[sum] = ((chances[sum] ?? 0) + (sum >= size ? (chances[sum - size] ?? 0) : 0)) / 2;
    }
  }
  return sumOf(chances, (chance) => chance);
}

const TAIL_COEFFICIENTS = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];

/** P(|Z| > z) for a standard normal, by Abramowitz and Stegun 7.1.26. */
function normalTails(z: number): number {
  const t = 1 / (1 + (0.3275911 * z) / Math.SQRT2);
  return TAIL_COEFFICIENTS.reduce((sum, coefficient) => (sum + coefficient) * t, 0) * Math.exp(-(z ** 2) / 2);
}

/** How often paired differences would add up to this much, either way, if each one's sign were a coin toss. */
export function signFlipTest(differences: number[]): { pValue: number; method: Comparison['method'] } {
  const steps = differences.flatMap(
    (difference) => Math.sign(difference) * Math.round(Math.abs(difference) * STEPS) || [],
  );
  const unit = steps.reduce((common, step) => gcd(common, Math.abs(step)), 0) || 1;
  const sizes = steps.map((step) => Math.abs(step) / unit);
  const lead = Math.abs(sumOf(steps, (step) => step)) / unit;
  const losingSide = (sumOf(sizes, (size) => size) - lead) / 2;
  if (sizes.length * losingSide <= MOST_EXACT_WORK) {
    return { pValue: Math.min(1, 2 * chanceOfAtMost(sizes, losingSide)), method: 'exact' };
  }
  const spread = Math.sqrt(sumOf(sizes, (size) => size ** 2));
  return { pValue: Math.min(1, normalTails(Math.max(0, lead - 1) / spread)), method: 'normal' };
}
