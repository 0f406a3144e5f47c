import { asObject, type JsonObject } from '../json/values.ts';
import type { Part } from '../model/messages.ts';
import { callPart, resultPart, textPart } from './parts.ts';

/** A part of the Gemini API, in JavaScript's spelling or Python's. */
export function readGeminiPart(part: JsonObject): Part[] | undefined {
  const call = asObject(part.functionCall ?? part.function_call);
  const result = asObject(part.functionResponse ?? part.function_response);
  if (call) return [callPart(call.id, call.name, call.args)];
  if (result) return [resultPart(result.id, result.name, result.response)];
  if (typeof part.text === 'string') return textPart(part.thought === true ? 'reasoning' : 'text', part.text);
  return undefined;
}
