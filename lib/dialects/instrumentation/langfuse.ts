import { decodeJson } from '../../json/parse.ts';
import { asObject, asText, type Json, type JsonObject } from '../../json/values.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes, SpanEvent } from '../../model/events.ts';
import type { Facts } from '../../model/step.ts';
import { UNEXPLAINED_ERROR } from '../../model/tool-errors.ts';
import { firstText, readPayload, readTags, withPrefix } from '../attributes.ts';
import type { Dialect, Labels, Reading } from '../dialect.ts';
import { guardrailNote, readArguments, readExchange, retrievalNote, toolFacts } from './functions.ts';
import { readLabels } from './labels.ts';
import { graphAgent, isInsideGraph, readInterrupt, readRaised } from './langchain.ts';
import { langfuseCost, langfuseUsage } from './langfuse-usage.ts';
import { separateThoughts } from './thoughts.ts';

const OBSERVATION = 'langfuse.observation.';

/** Metadata comes as one JSON object or as a key for each field. */
function metadataAt(attributes: Attributes, key: string): JsonObject {
  return { ...asObject(decodeJson(attributes[key])), ...withPrefix(attributes, `${key}.`) };
}

function readTrace({ attributes, resource }: SpanEvent): Labels {
  const metadata = metadataAt(attributes, 'langfuse.trace.metadata');
  for (const name of ['environment', 'release', 'version']) {
    const value = attributes[`langfuse.${name}`] ?? resource[`langfuse.${name}`];
    if (value !== undefined) metadata[name] = value;
  }
  const labels = readLabels(metadata);
  return {
    metadata: labels.metadata,
    userId: firstText(attributes, ['langfuse.user.id', 'user.id']) ?? labels.userId,
    tags: readTags(attributes['langfuse.trace.tags']),
  };
}

/** The LangChain handler appends the offered tools to the messages, as if they were results. */
function offeredTool(item: Json): JsonObject | undefined {
  const message = asObject(item);
  const content = message?.role === 'tool' && !message.tool_call_id ? asObject(message.content) : undefined;
  return content?.function || content?.input_schema ? content : undefined;
}

function readGeneration(attributes: Attributes, metadata: JsonObject, messages: MessageReader): Facts {
  const request = readArguments(attributes[`${OBSERVATION}input`]);
  const listed = Array.isArray(request) ? request.flatMap((item) => offeredTool(item) ?? []) : [];
  const conversation = Array.isArray(request) ? request.filter((item) => !offeredTool(item)) : request;
  return {
    kind: 'model',
    model: firstText(attributes, [`${OBSERVATION}model.name`, `${OBSERVATION}model`]),
    provider: asText(metadata.ls_provider),
    usage: langfuseUsage(attributes[`${OBSERVATION}usage_details`]),
    costUsd: langfuseCost(attributes[`${OBSERVATION}cost_details`]),
    input: messages.withSystem(metadata.instructions, messages.input(conversation)),
    output: separateThoughts(messages.output(readPayload(attributes[`${OBSERVATION}output`]))),
    tools: messages.tools(listed.length > 0 ? listed : (asObject(request)?.tools ?? metadata.tools)),
  };
}

function readObservation(type: string, { name, attributes }: SpanEvent, messages: MessageReader): Reading {
  const input = attributes[`${OBSERVATION}input`];
  const output = attributes[`${OBSERVATION}output`];
  const metadata = metadataAt(attributes, `${OBSERVATION}metadata`);
  switch (type) {
    case 'generation':
      return readGeneration(attributes, metadata, messages);
    case 'tool':
      return toolFacts({ name, args: readArguments(input), returned: output });
    case 'retriever':
      return { notes: [retrievalNote(input, output)], final: true };
    case 'guardrail':
      return { notes: [guardrailNote(name, output)] };
    case 'embedding':
    case 'evaluator':
    case 'event':
      return { final: true };
  }
  // LangGraph's prebuilt loop calls its model node "agent".
  const isAgent = type === 'agent' && !(name === 'agent' && isInsideGraph(metadata));
  const agent: Facts | undefined = isAgent ? { kind: 'agent', agent: name } : graphAgent(name, metadata);
  if (!agent && isInsideGraph(metadata)) return {};
  const asked = input ?? attributes['langfuse.trace.input'];
  const answered = output ?? attributes['langfuse.trace.output'];
  return { ...agent, ...readExchange(asked, answered, messages), ...readInterrupt(answered) };
}

/** A failure leaves the span's own status unset, and an interrupt has the default level. */
function readLevel(attributes: Attributes): Facts {
  const raised = readRaised(asText(attributes[`${OBSERVATION}status_message`]) ?? UNEXPLAINED_ERROR);
  return raised.paused || attributes[`${OBSERVATION}level`] === 'ERROR' ? raised : {};
}

/** Spans of the Langfuse SDKs, and other libraries' spans with Langfuse attributes. */
export const langfuse: Dialect = {
  sessionKeys: ['langfuse.session.id'],
  labels: { prefixes: ['langfuse.'], read: readTrace },
  readSpan(span, messages) {
    const { attributes } = span;
    const type = asText(attributes['langfuse.observation.type']);
    if (!type) return undefined;
    return { ...readObservation(type.toLowerCase(), span, messages), ...readLevel(attributes) };
  },
};
