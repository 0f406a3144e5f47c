import { decodeJson } from '../../json/parse.ts';
import { asAmount, asObject, asText, type Json, type JsonObject } from '../../json/values.ts';
import { readProviderUsage } from '../../messages/provider-usage.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes, SpanEvent } from '../../model/events.ts';
import type { Facts } from '../../model/step.ts';
import { firstText, readTags, withPrefix } from '../attributes.ts';
import type { Dialect, Reading } from '../dialect.ts';
import { genAi } from '../gen-ai.ts';
import { readArguments, readExchange, retrievalNote, toolFacts } from './functions.ts';
import { readLabels, sessionKeysUnder } from './labels.ts';
import { exceptionMessage, graphAgent, isInsideGraph, readInterrupt, readRaised } from './langchain.ts';
import { separateThoughts } from './thoughts.ts';

const METADATA = 'langsmith.metadata.';
/** LangGraph tags its runs with their place in the graph. */
const GRAPH_TAG = /^(?:graph:step|seq:step|map:key|langsmith):/;

/** Python sends a dict of counts in its printed form. */
function readCounts(value: Json | undefined): Json {
  return decodeJson(typeof value === 'string' ? value.replaceAll("'", '"').replaceAll('None', 'null') : value) ?? null;
}

function usageMetadata(attributes: Attributes, metadata: JsonObject | undefined): JsonObject {
  return {
    input_tokens: attributes['gen_ai.usage.input_tokens'] ?? attributes['gen_ai.usage.prompt_tokens'] ?? null,
    output_tokens: attributes['gen_ai.usage.output_tokens'] ?? attributes['gen_ai.usage.completion_tokens'] ?? null,
    input_token_details: readCounts(attributes['gen_ai.usage.input_token_details']),
    output_token_details: readCounts(attributes['gen_ai.usage.output_token_details']),
    ...asObject(readCounts(attributes['langsmith.usage_metadata'] ?? metadata?.usage_metadata)),
  };
}

function readModel(span: SpanEvent, metadata: JsonObject | undefined, messages: MessageReader): Facts {
  const { attributes } = span;
  const request = decodeJson(attributes['gen_ai.prompt']);
  const usage = usageMetadata(attributes, metadata);
  // A span written by hand may keep to the GenAI conventions instead.
  const conventional = request === undefined ? genAi.readSpan(span, messages) : undefined;
  return {
    kind: 'model',
    model: firstText(attributes, ['gen_ai.response.model', 'gen_ai.request.model', `${METADATA}ls_model_name`]),
    provider: firstText(attributes, [`${METADATA}ls_provider`, 'gen_ai.system']),
    usage: readProviderUsage(usage),
    costUsd: asAmount(usage.total_cost),
    input: conventional?.input ?? messages.input(request),
    output: separateThoughts(conventional?.output ?? messages.output(attributes['gen_ai.completion'])),
    tools: conventional?.tools ?? messages.tools(asObject(request)?.tools),
  };
}

function readRun(kind: string, span: SpanEvent, metadata: JsonObject | undefined, messages: MessageReader): Facts {
  const { name, attributes } = span;
  const input = attributes['gen_ai.prompt'];
  const output = attributes['gen_ai.completion'];
  if (kind === 'llm') return readModel(span, metadata, messages);
  if (kind === 'retriever') return { notes: [retrievalNote(input, output)] };
  if (kind === 'tool') {
    const id = asText(attributes['gen_ai.tool.call.id']);
    return toolFacts({
      id,
      name: asText(attributes['gen_ai.tool.name']) ?? name,
      args: readArguments(input),
      returned: output,
    });
  }
  if (kind !== 'chain') return {};
  // LangSmith has no kind for an agent: the outermost chain is the one that the application named.
  const isRoot = attributes['langsmith.is_root'] === true || span.parentSpanId === undefined;
  const agent: Facts | undefined = graphAgent(name, metadata) ?? (isRoot ? { kind: 'agent', agent: name } : undefined);
  if (!agent && isInsideGraph(metadata)) return {};
  return { ...agent, ...readExchange(input, output, messages), ...readInterrupt(output) };
}

/** Runs that the LangSmith SDKs export as spans. `langsmith.trace.session_id` is a project, not a session. */
export const langSmith: Dialect = {
  sessionKeys: sessionKeysUnder(METADATA),
  labels: {
    prefixes: [METADATA, 'langsmith.span.tags'],
    read: ({ attributes }) => ({
      ...readLabels(withPrefix(attributes, METADATA)),
      tags: readTags(attributes['langsmith.span.tags'])?.filter((tag) => !GRAPH_TAG.test(tag)),
    }),
  },
  readSpan(span, messages): Reading | undefined {
    const kind = asText(span.attributes['langsmith.span.kind']);
    if (!kind) return undefined;
    const metadata = withPrefix(span.attributes, METADATA);
    return {
      ...readRun(kind.toLowerCase(), span, metadata, messages),
      // A run that threw has an exception event, but its status says OK.
      ...readRaised(exceptionMessage(span)),
      final: true,
    };
  },
};
