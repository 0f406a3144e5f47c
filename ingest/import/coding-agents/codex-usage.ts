import { payloadOf, totalIn, usageIn } from '../../../lib/dialects/transcripts/codex.ts';
import { asObject, asText, canonicalJson, type JsonObject } from '../../../lib/json/values.ts';
import type { Usage } from '../../../lib/model/step.ts';

/** Finds each model call's usage once, though a rollout repeats it and may state it in two kinds of line. */
export class UsageMeter {
  private totalLine?: JsonObject;
  private counted?: Usage;
  private responseId?: string;
  private hasRecords = false;

  /** A `token_count` is written again whenever a rate limit changes. Returns the lines that give new usage, if it does. */
  count(line: JsonObject): JsonObject[] | undefined {
    const before = this.totalLine;
    const total = totalIn(line);
    if (total) this.totalLine = line;
    if (this.hasRecords || (total && canonicalJson(total) === canonicalJson(totalIn(before)))) return undefined;
    const usage = usageIn(line, before);
    if (!usage) return undefined;
    this.counted = usage;
    return before && !asObject(payloadOf(line).info)?.last_token_usage ? [before, line] : [line];
  }

  /** The same for a `token_usage_record`. Versions that write these write one for every call. */
  record(line: JsonObject): JsonObject[] | undefined {
    const usage = usageIn(line);
    const responseId = asText(payloadOf(line).response_id);
    if (!usage || (responseId && responseId === this.responseId)) return undefined;
    const counted = !this.hasRecords && canonicalJson(usage) === canonicalJson(this.counted);
    this.responseId = responseId;
    this.hasRecords = true;
    return counted ? undefined : [line];
  }
}
