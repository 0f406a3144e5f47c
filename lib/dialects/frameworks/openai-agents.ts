import { decodeJson } from '../../json/parse.ts';
import { asArray, asObject, asText, type Json } from '../../json/values.ts';
import { readProviderUsage } from '../../messages/provider-usage.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes } from '../../model/events.ts';
import { mergeUsage, readUsage } from '../../model/usage.ts';
import { firstText, readPayload, readTags } from '../attributes.ts';
import type { Dialect, Reading } from '../dialect.ts';

/** The scope of the events made from the SDKs' own JSON, and the prefix of their attributes. */
export const OPENAI_AGENTS = 'openai.agents';

type SpanData = (field: string) => Json | undefined;

function spanData(attributes: Attributes): SpanData {
  return (field) => attributes[`${OPENAI_AGENTS}.span_data.${field}`] ?? undefined;
}

/** A `response` span has no content: the SDK leaves that to OpenAI, which can look it up by id. */
function readModelCall(data: SpanData, messages: MessageReader): Reading {
  const output = decodeJson(data('output'));
  // The output is a list of messages, or of one whole response.
  const first = asObject(asArray(output)[0]);
  const response = first?.choices || Array.isArray(first?.output) ? first : undefined;
  return {
    kind: 'model',
    model: asText(data('model')) ?? asText(response?.model),
    usage: mergeUsage(readProviderUsage(data('usage')), readProviderUsage(response?.usage)),
    input: messages.input(data('input')),
    output: messages.output(response ?? output),
    tools: messages.tools(data('tools')),
  };
}

function readAgent(data: SpanData, messages: MessageReader): Reading {
  // Hand-offs are tools too, under names that the span does not give, so with any the list is incomplete.
  const isWholeList = asArray(decodeJson(data('handoffs'))).length === 0;
  return { kind: 'agent', agent: asText(data('name')), tools: isWholeList ? messages.tools(data('tools')) : undefined };
}

/** The SDK's `turn` and `task` spans, which count the tokens of the calls inside them. */
function readTotals(data: SpanData): Reading | undefined {
  const fields = asObject(data('data'));
  const usage = fields?.sdk_span_type ? asObject(fields.usage) : undefined;
  if (!usage) return undefined;
  const { input_tokens: input, cached_input_tokens: cached, cache_write_input_tokens: cacheWrite } = usage;
  return { usage: readUsage({ input, cached, cacheWrite, output: usage.output_tokens }) };
}

/** The OpenAI Agents SDKs. */
export const openAiAgents: Dialect = {
  readSpan({ scope, name, attributes }, messages) {
    if (scope.name !== OPENAI_AGENTS) return undefined;
    const data = spanData(attributes);
    const subject = asText(data('name')) ?? name;
    switch (data('type')) {
      case 'generation':
      case 'response':
        return readModelCall(data, messages);
      case 'function':
        return {
          kind: 'tool',
          tool: { name: subject, args: readPayload(data('input')), result: readPayload(data('output')) },
        };
      case 'agent':
        return readAgent(data, messages);
      case 'custom':
        return readTotals(data);
      case 'handoff':
        return { notes: [{ kind: 'handoff', text: asText(data('to_agent')) }] };
      case 'guardrail':
        return data('triggered') === true
          ? { notes: [{ kind: 'guardrail', text: subject, tripped: true }] }
          : undefined;
      default:
        return undefined;
    }
  },
  readLog({ scope, body }) {
    if (scope.name !== OPENAI_AGENTS) return undefined;
    const trace = asObject(body) ?? {};
    const metadata = asObject(trace.metadata) ?? {};
    const workflow = asText(trace.workflow_name);
    return {
      service: workflow,
      userId: firstText(metadata, ['user_id', 'userId', 'user.id']),
      tags: readTags(metadata.tags),
      metadata: workflow ? { workflow, ...metadata } : metadata,
    };
  },
};
