import { asObject, type JsonObject, stringOf } from '../json/values.ts';
import type { Part } from '../model/messages.ts';
import { callPart, resultPart } from './parts.ts';

/** A part of the Vercel AI SDK, versions 4 to 7. */
export function readVercelPart(part: JsonObject): Part[] | undefined {
  const { type, toolCallId: id, toolName: name } = part;
  if (type === 'tool-error') return [resultPart(id, name, part.error, true)];
  if (type === 'tool-result') {
    const output = asObject(part.output);
    const tagged = output !== undefined && typeof output.type === 'string' && 'value' in output;
    const failed = part.isError === true || (tagged && stringOf(output.type).startsWith('error'));
    return [resultPart(id, name, tagged ? output.value : (part.output ?? part.result), failed)];
  }
  if (type === 'step-start') return [];
  return id !== undefined && name !== undefined ? [callPart(id, name, part.input ?? part.args)] : undefined;
}
