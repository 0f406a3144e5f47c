import { decodeJson } from '../../json/parse.ts';
import { asArray, asObject, asText, isObject, type Json } from '../../json/values.ts';
import { unwrapResult } from '../../messages/parts.ts';
import type { MessageReader } from '../../messages/reader.ts';
import { readVerdict } from '../../model/guardrail.ts';
import { type Message, textMessage } from '../../model/messages.ts';
import type { Facts, Note } from '../../model/step.ts';
import { describeFailure } from '../../model/tool-errors.ts';
import { readPayload } from '../attributes.ts';
import { toolMessageIn } from './langchain.ts';

/* Instrumentation records a traced function as its arguments and return value, each in an envelope of its own. */

const QUESTION_FIELDS = ['messages', 'question', 'query', 'query_str', 'task', 'prompt', 'message', 'user_msg'];
const ANSWER_FIELDS = ['answer', 'response', 'final_output', 'result', 'raw', 'messages', 'text'];
const INPUT_ENVELOPES = ['input', 'inputs'];
const OUTPUT_ENVELOPES = ['output', 'outputs'];

/** Opens `{args, kwargs}`. Positional arguments take `names`, where the sender lists the parameters. */
export function readArguments(recorded: Json | undefined, names: readonly string[] = []): Json | undefined {
  const call = readPayload(recorded);
  if (!isObject(call)) return call;
  // OpenLLMetry's record of a LangChain tool.
  if (call.input_str !== undefined) return call.inputs ?? decodeJson(call.input_str);
  const { args, kwargs } = call;
  if (!Array.isArray(args) || !isObject(kwargs)) return call;
  if (args.length <= names.length) return { ...Object.fromEntries(args.map((arg, i) => [names[i], arg])), ...kwargs };
  if (Object.keys(kwargs).length > 0) return { args, ...kwargs };
  return args.length === 1 ? args[0] : args;
}

/** A value that is not an object is returned as `{output}` or `{outputs}`, which OpenLLMetry gives `kwargs` too. */
function readReturnValue(recorded: Json | undefined): Json | undefined {
  const value = readPayload(recorded);
  if (!isObject(value)) return value;
  const [only, ...others] = Object.keys(value).filter((key) => key !== 'kwargs');
  return only && others.length === 0 && OUTPUT_ENVELOPES.includes(only) ? decodeJson(value[only]) : value;
}

export function toolFacts(call: {
  id?: string;
  name: string;
  args: Json | undefined;
  returned: Json | undefined;
}): Facts {
  const { id, name, args } = call;
  const value = readReturnValue(call.returned);
  const message = toolMessageIn(value);
  if (!message) return { kind: 'tool', tool: { id, name, args, result: value } };
  const result = decodeJson(unwrapResult(message.content));
  return {
    kind: 'tool',
    tool: { id: id ?? asText(message.tool_call_id), name, args, result },
    error: message.status === 'error' ? describeFailure(result) : undefined,
  };
}

function isMessage(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  return (
    value.lc !== undefined || ((value.role ?? value.type) !== undefined && (value.content ?? value.parts) !== undefined)
  );
}

/** The text or the last message that a value holds under one of the usual names. Other data is nobody's words. */
function findWords(value: Json | undefined, fields: readonly string[]): Json | undefined {
  if (typeof value === 'string') return /^\s*(?:[[{]|$)/.test(value) ? undefined : value;
  if (Array.isArray(value)) {
    const last = value.at(-1);
    if (Array.isArray(last) && last.length === 2) return { role: last[0] ?? null, content: last[1] ?? null };
    return isMessage(last) ? last : undefined;
  }
  if (!isObject(value)) return undefined;
  if (isMessage(value)) return value;
  for (const field of fields) {
    const words = findWords(decodeJson(value[field]), fields);
    if (words !== undefined) return words;
  }
  return undefined;
}

function spokenBy(role: string, words: Json | undefined, messages: MessageReader): Message[] | undefined {
  if (words === undefined) return undefined;
  if (typeof words === 'string') return [textMessage(role, words)];
  return messages.output([words])?.filter((message) => message.role === role);
}

const ASKED_IN = [...QUESTION_FIELDS, ...INPUT_ENVELOPES];
const ANSWERED_IN = [...ANSWER_FIELDS, ...OUTPUT_ENVELOPES];

/** What an agent or a chain was asked, and what it answered. */
export function readExchange(
  input: Json | undefined,
  output: Json | undefined,
  messages: MessageReader,
): Pick<Facts, 'input' | 'output'> {
  return {
    input: spokenBy('user', findWords(readArguments(input), ASKED_IN), messages),
    output: spokenBy('assistant', findWords(readPayload(output), ANSWERED_IN), messages),
  };
}

function readDocument(value: Json): Json {
  const document = asObject(asObject(value)?.kwargs) ?? asObject(value);
  if (!document) return { content: value };
  const { page_content, pageContent, content = page_content ?? pageContent, id, score, metadata } = document;
  if (content === undefined) return document;
  const fields = Object.entries({ id, score, content, metadata: decodeJson(metadata) });
  return Object.fromEntries(
    fields.flatMap(([name, field]) => (field === undefined || field === null ? [] : [[name, field]])),
  );
}

export function retrievalNote(input: Json | undefined, output: Json | undefined): Note {
  const found = readReturnValue(output);
  const documents = asArray(asObject(found)?.documents ?? found);
  return {
    kind: 'retrieval',
    text: asText(findWords(readArguments(input), ASKED_IN)),
    data: documents.length > 0 ? documents.map(readDocument) : found,
  };
}

export function guardrailNote(name: string, output: Json | undefined): Note {
  const data = readReturnValue(output);
  return { kind: 'guardrail', text: name, data, tripped: readVerdict(data) };
}
