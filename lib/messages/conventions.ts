import { asObject, type JsonObject, stringOf } from '../json/values.ts';
import type { Part } from '../model/messages.ts';
import { callPart, resultPart, textPart } from './parts.ts';

/** A part in the OpenTelemetry GenAI conventions, with the spellings that libraries have added. */
export function readConventionPart(part: JsonObject): Part[] | undefined {
  const id = part.call_id ?? part.id;
  switch (part.type) {
    case 'text':
      return textPart('text', part.content ?? part.text);
    case 'reasoning':
    case 'thinking':
      return textPart('reasoning', part.content ?? part.text ?? part.thinking ?? part.reasoning);
    case 'tool_call':
      return [callPart(id, part.name, part.arguments ?? part.args)];
    case 'server_tool_call':
      return [callPart(id, part.name, part.server_tool_call)];
    case 'tool_call_response':
    case 'server_tool_call_response': {
      const response = part.response ?? part.result ?? part.server_tool_call_response;
      const wrapped = asObject(response);
      const isVercelOutput = wrapped && /^(error-)?(text|json)$/.test(stringOf(wrapped.type)) && 'value' in wrapped;
      const failed = part.is_error === true || (isVercelOutput === true && stringOf(wrapped.type).startsWith('error'));
      return [resultPart(id, part.name, isVercelOutput ? wrapped.value : response, failed)];
    }
    default:
      return undefined;
  }
}
