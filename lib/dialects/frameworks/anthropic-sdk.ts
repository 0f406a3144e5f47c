import { valuesIn } from '../../json/splitter.ts';
import { asAmount, asArray, asObject } from '../../json/values.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes, SpanEvent } from '../../model/events.ts';
import { describeFailure } from '../../model/tool-errors.ts';
import type { Dialect, Reading } from '../dialect.ts';
import { genAi, genAiUsage } from '../gen-ai.ts';
import { blockResult, decodeObject } from './payloads.ts';

/** The tool runner's later requests record only what is new, so they open with a result whose call is not there. */
function opensWithToolResult(attributes: Attributes): boolean {
  const input = attributes['gen_ai.input.messages'];
  if (attributes['anthropic.content.truncated'] === true) return false;
  const first = typeof input === 'string' ? valuesIn(input).next().value?.text : asArray(input)[0];
  return asArray(decodeObject(first).parts).some((part) => asObject(part)?.type === 'tool_call_response');
}

/** The standard counts leave out compaction, and do not tell the dearer hour-long cache writes apart. */
function readExtraUsage(attributes: Attributes): Reading | undefined {
  const count = (key: string) => asAmount(attributes[`anthropic.usage.${key}`]) ?? 0;
  const input = count('compaction.input_tokens');
  const output = count('compaction.output_tokens');
  const cacheWriteHour = count('cache_creation.ephemeral_1h_input_tokens');
  const usage = input + output + cacheWriteHour > 0 ? genAiUsage(attributes) : undefined;
  if (!usage) return undefined;
  return {
    usage: { ...usage, input: usage.input + input, output: usage.output + output, cacheWriteHour },
    notes: input > 0 ? [{ kind: 'compaction', text: `${input} tokens were summarised in ${output}` }] : undefined,
  };
}

function readToolUse(span: SpanEvent, messages: MessageReader): Reading | undefined {
  const result = blockResult(span.attributes['anthropic.tool_result.content']);
  const tool = result === undefined ? undefined : genAi.readSpan(span, messages)?.tool;
  if (!tool) return undefined;
  return { tool: { ...tool, result }, error: span.attributes['error.type'] ? describeFailure(result) : undefined };
}

/** The spans that Anthropic's SDKs and API make themselves. */
export const anthropicSdk: Dialect = {
  sessionKeys: ['anthropic.session.id'],
  readSpan(span, messages) {
    if (!span.name.startsWith('anthropic.')) return undefined;
    const operation = span.attributes['gen_ai.operation.name'];
    if (operation === 'execute_tool') return readToolUse(span, messages);
    if (operation === 'chat') {
      return { ...readExtraUsage(span.attributes), inputIsDelta: opensWithToolResult(span.attributes) || undefined };
    }
    // Counting tokens names a model but does not run it.
    return span.name.endsWith('.count_tokens') ? { final: true } : undefined;
  },
};
