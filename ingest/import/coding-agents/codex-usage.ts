import { asAmount, asObject, asText, canonicalJson, type JsonObject } from '../../../lib/json/values.ts';
import type { Usage } from '../../../lib/model/step.ts';
import { readUsage, reportsTokens } from '../../../lib/model/usage.ts';

function usageOf(counts: JsonObject, before: JsonObject = {}): Usage | undefined {
  const count = (key: string) => Math.max((asAmount(counts[key]) ?? 0) - (asAmount(before[key]) ?? 0), 0);
  const usage = readUsage({
    input: count('input_tokens'),
    cached: count('cached_input_tokens'),
    cacheWrite: count('cache_write_input_tokens'),
    output: count('output_tokens'),
    reasoning: count('reasoning_output_tokens'),
  });
  return reportsTokens(usage) ? usage : undefined;
}

/** Gives each model call's usage once, though a rollout repeats it and may state it in two kinds of line. */
export class UsageMeter {
  private total?: JsonObject;
  private counted?: Usage;
  private responseId?: string;
  private hasRecords = false;

  /** A `token_count` event, which is written again whenever a rate limit changes. */
  count(payload: JsonObject): Usage | undefined {
    const info = asObject(payload.info);
    const [total, last] = [asObject(info?.total_token_usage), asObject(info?.last_token_usage)];
    const before = this.total;
    this.total = total ?? before;
    if (this.hasRecords || (total && canonicalJson(total) === canonicalJson(before))) return undefined;
    const usage = last ? usageOf(last) : total && usageOf(total, before);
    this.counted = usage ?? this.counted;
    return usage;
  }

  /** A `token_usage_record`. Versions that write these write one for every call. */
  record(payload: JsonObject): Usage | undefined {
    const usage = usageOf(asObject(payload.usage) ?? {});
    const responseId = asText(payload.response_id);
    if (!usage || (responseId && responseId === this.responseId)) return undefined;
    const counted = !this.hasRecords && canonicalJson(usage) === canonicalJson(this.counted);
    this.responseId = responseId;
    this.hasRecords = true;
    return counted ? undefined : usage;
  }
}
