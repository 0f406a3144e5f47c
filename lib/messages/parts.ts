import { decodeJson } from '../json/parse.ts';
import { asText, displayText, isObject, type Json, stringOf } from '../json/values.ts';
import type { CallPart, Part, ResultPart, TextPart } from '../model/messages.ts';

/* Builders that the readers of every message shape share. */

export function textPart(type: TextPart['type'], content: Json | undefined): Part[] {
  const text = displayText(content);
  return text === undefined ? [] : [{ type, content: text }];
}

export function callPart(id: Json | undefined, name: Json | undefined, args: Json | undefined): CallPart {
  return { type: 'tool_call', id: asText(id), name: asText(name) ?? 'unnamed', arguments: decodeJson(args) };
}

function blockValue(block: Json): Json | undefined {
  if (!isObject(block)) return undefined;
  const isText = /^(input_|output_)?text$/.test(stringOf(block.type)) || Object.keys(block).length === 1;
  return isText ? (block.text ?? block.json ?? (block.type ? block.content : undefined)) : undefined;
}

/** A result that is only wrapped in content blocks, without the wrapping. */
export function unwrapResult(result: Json | undefined): Json {
  if (!Array.isArray(result) || result.length === 0) return result ?? null;
  const values = result.map(blockValue);
  if (values.length === 1) return values[0] ?? result;
  return values.every((value) => typeof value === 'string') ? values.join('\n') : result;
}

export function resultPart(
  id: Json | undefined,
  name: Json | undefined,
  response: Json | undefined,
  isError = false,
): ResultPart {
  return {
    type: 'tool_call_response',
    id: asText(id),
    name: asText(name),
    response: unwrapResult(response),
    isError: isError || undefined,
  };
}
