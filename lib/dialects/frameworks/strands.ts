import { decodeJson } from '../../json/parse.ts';
import { asAmount, asArray, asObject, type Json, type JsonObject } from '../../json/values.ts';
import type { MessageReader } from '../../messages/reader.ts';
import type { Attributes, SpanEvent } from '../../model/events.ts';
import type { Call, Usage } from '../../model/step.ts';
import { describeFailure } from '../../model/tool-errors.ts';
import type { Dialect, Reading } from '../dialect.ts';
import { genAi, genAiUsage } from '../gen-ai.ts';
import { blockResult } from './payloads.ts';

const TEAM_OPERATION = /^invoke_(swarm|graph)$/;

/** Bedrock's and Anthropic's own model ids. Those of LiteLLM, which counts as OpenAI does, start with `provider/`. */
const COUNTS_CACHE_APART = /^(?:arn:aws|claude-|(?:[\w-]+\.)?(?:anthropic|amazon)\.)/;

/** Strands passes on the provider's raw input count, with or without the cache. */
function usageOf(attributes: Attributes, model = ''): Usage | undefined {
  const usage = genAiUsage(attributes, { cacheApart: true });
  const total = asAmount(attributes['gen_ai.usage.total_tokens']);
  const isApart = COUNTS_CACHE_APART.test(model) || (usage && total === usage.input + usage.output);
  return isApart ? usage : genAiUsage(attributes);
}

/** An attribute of the span or of one of its events. */
function stated({ attributes, events }: SpanEvent, key: string): Json | undefined {
  return attributes[key] ?? events?.find((event) => event.attributes[key] !== undefined)?.attributes[key];
}

function firstOf(list: Json | undefined): JsonObject {
  return asObject(asArray(decodeJson(list))[0]) ?? {};
}

/** A tool's arguments and result are dressed as messages, in the older conventions' events or the newer ones'. */
function readToolCall(span: SpanEvent, call: Call): Reading {
  const inEvent = (name: string, key: string) => span.events?.find((event) => event.name === name)?.attributes[key];
  const part = (key: string) => firstOf(firstOf(stated(span, key)).parts);
  const args =
    call.args ?? decodeJson(inEvent('gen_ai.tool.message', 'content')) ?? part('gen_ai.input.messages').arguments;
  const result = blockResult(
    inEvent('gen_ai.choice', 'message') ?? part('gen_ai.output.messages').response ?? call.result,
  );
  const failed = (span.attributes['gen_ai.tool.status'] ?? span.attributes['tool.status']) === 'error';
  return { tool: { ...call, args, result }, error: failed ? describeFailure(result) : undefined };
}

function readAgent(span: SpanEvent, messages: MessageReader): Reading {
  const stop = stated(span, 'finish_reason') ?? firstOf(stated(span, 'gen_ai.output.messages')).finish_reason;
  return {
    // An agent adds up the tokens of every invocation since it was made.
    usage: undefined,
    tools: messages.tools(span.attributes['gen_ai.tool.definitions'] ?? span.attributes['gen_ai.agent.tools']),
    ...(stop === 'interrupt' && { paused: true, output: undefined }),
  };
}

/** Strands Agents, which names itself as the provider. */
export const strands: Dialect = {
  readSpan(span, messages) {
    const { attributes } = span;
    if ((attributes['gen_ai.provider.name'] ?? attributes['gen_ai.system']) !== 'strands-agents') return undefined;
    const team = TEAM_OPERATION.exec(span.name)?.[1];
    if (team) return { kind: 'agent', agent: team };
    const facts: Reading = { ...genAi.readSpan(span, messages), provider: undefined, final: true };
    if (facts.tool) return { ...facts, ...readToolCall(span, facts.tool) };
    if (facts.kind === 'agent') return { ...facts, ...readAgent(span, messages) };
    return facts.kind === 'model' ? { ...facts, usage: usageOf(attributes, facts.model) } : facts;
  },
};
