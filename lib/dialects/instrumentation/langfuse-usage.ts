import { decodeJson } from '../../json/parse.ts';
import { asAmount, asObject, type Json, type JsonObject } from '../../json/values.ts';
import { readProviderUsage } from '../../messages/provider-usage.ts';
import type { Usage } from '../../model/step.ts';
import { readUsage } from '../../model/usage.ts';

function sumMatching(buckets: JsonObject, names: RegExp): number {
  return Object.entries(buckets).reduce(
    (sum, [name, count]) => sum + (names.test(name) ? (asAmount(count) ?? 0) : 0),
    0,
  );
}

/** Langfuse counts in buckets that do not overlap: `input` leaves out `input_cached_tokens`, and so on. */
export function langfuseUsage(details: Json | undefined): Usage | undefined {
  const buckets = asObject(decodeJson(details));
  if (!buckets) return undefined;
  if (buckets.input === undefined && buckets.output === undefined) return readProviderUsage(buckets);
  const [input = 0, output = 0, total] = [buckets.input, buckets.output, buckets.total].map(asAmount);
  // Older SDKs list the same details without taking them out, which their total gives away.
  const overlap = total === input + output;
  return readUsage({
    input:
      (overlap ? input : sumMatching(buckets, /^input(?!_ephemeral)/)) +
      sumMatching(buckets, /^cache_\w+_input_tokens$/),
    cached: sumMatching(buckets, /cached|cache_read/),
    cacheWrite: sumMatching(buckets, /cache_(?:creation|write)/),
    output: overlap ? output : sumMatching(buckets, /^output/),
    reasoning: sumMatching(buckets, /reasoning/),
  });
}

export function langfuseCost(details: Json | undefined): number | undefined {
  const buckets = asObject(decodeJson(details));
  if (!buckets || !Object.values(buckets).some((cost) => asAmount(cost) !== undefined)) return undefined;
  return asAmount(buckets.total ?? buckets.total_cost ?? buckets.totalCost) ?? sumMatching(buckets, /./);
}
