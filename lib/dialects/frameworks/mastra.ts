import { asArray, asObject, asText, displayText, type Json } from '../../json/values.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes, SpanEvent } from '../../model/events.ts';
import { type Message, type Part, textMessage } from '../../model/messages.ts';
import { firstText, readPayload, readTags, withPrefix } from '../attributes.ts';
import type { Dialect, Reading } from '../dialect.ts';
import { decodeObject } from './payloads.ts';

function callOf(value: Json): Part[] {
  const outer = asObject(value) ?? {};
  const call = asObject(outer.payload) ?? outer;
  const name = asText(call.toolName);
  return name ? [{ type: 'tool_call', id: asText(call.toolCallId), name, arguments: call.args ?? call.input }] : [];
}

function replyOf(output: Json | undefined): Message[] | undefined {
  const { text, object, toolCalls } = decodeObject(output);
  const content = asText(text) ?? displayText(object);
  const parts: Part[] = content ? [{ type: 'text', content }] : [];
  parts.push(...asArray(toolCalls).flatMap(callOf));
  return parts.length > 0 ? [{ role: 'assistant', parts }] : undefined;
}

function readRun(attributes: Attributes): Reading {
  return {
    userId: firstText(attributes, ['mastra.metadata.userId', 'mastra.metadata.resourceId']),
    tags: readTags(attributes['mastra.tags']),
    metadata: withPrefix(attributes, 'mastra.metadata.'),
  };
}

function readAgentRun(attributes: Attributes, messages: MessageReader): Reading {
  const answer = asText(decodeObject(attributes['mastra.agent_run.output']).text);
  return {
    ...readRun(attributes),
    input: messages.input(attributes['mastra.agent_run.input']),
    output: answer ? [textMessage('assistant', answer)] : undefined,
  };
}

/** A step is one model call with its tools. It has the reply; the `chat` span inside it has the usage. */
function readStep(attributes: Attributes, messages: MessageReader): Reading {
  const input = readPayload(attributes['mastra.model_step.input']);
  return {
    kind: 'model',
    model: asText(decodeObject(attributes['mastra.metadata.modelMetadata']).modelId),
    input: messages.input(asObject(input)?.body ?? input),
    output: replyOf(attributes['mastra.model_step.output']),
  };
}

/** A step's own input has `[tool: name]` in place of tool traffic. Its processors are given the real prompt. */
function readProcessor(attributes: Attributes, messages: MessageReader): Reading | undefined {
  const { prompt } = decodeObject(attributes['mastra.processor_run.input']);
  return Array.isArray(prompt) ? { kind: 'detail', input: messages.input(prompt), inputIsDelta: false } : undefined;
}

/** Thoughts are only in chunks, which look like those of the reply. What repeats the reply is dropped in assembly. */
function readChunk(attributes: Attributes): Reading | undefined {
  const content = asText(decodeObject(attributes['mastra.model_chunk.output']).text);
  if (!content) return undefined;
  return { kind: 'detail', output: [{ role: 'assistant', parts: [{ type: 'reasoning', content }] }] };
}

/** Sent for a tool that Mastra does not run itself, which includes one that does not exist. */
function readClientTool({ name, attributes }: SpanEvent): Reading {
  return {
    kind: 'tool',
    tool: {
      name: asText(attributes['gen_ai.tool.name']) ?? name.slice(name.indexOf(' ') + 1),
      args: readPayload(attributes['mastra.client_tool_call.input'] ?? attributes['mastra.metadata.args']),
      result: readPayload(attributes['mastra.client_tool_call.output']),
    },
  };
}

export const mastra: Dialect = {
  sessionKeys: ['mastra.metadata.sessionId', 'mastra.metadata.threadId'],
  labels: {
    prefixes: ['mastra.metadata.', 'mastra.tags'],
    read({ attributes }) {
      const labels = readRun(attributes);
      // Inside a run, Mastra keeps details of its own among the metadata.
      return 'mastra.span.type' in attributes ? { userId: labels.userId, tags: labels.tags } : labels;
    },
  },
  readSpan(span, messages) {
    const { attributes } = span;
    switch (attributes['mastra.span.type']) {
      case 'agent_run':
        return readAgentRun(attributes, messages);
      case 'workflow_run':
        return readRun(attributes);
      case 'model_step':
        return readStep(attributes, messages);
      case 'processor_run':
        return readProcessor(attributes, messages);
      case 'model_chunk':
        return readChunk(attributes);
      case 'client_tool_call':
        return readClientTool(span);
      default:
        return undefined;
    }
  },
};
