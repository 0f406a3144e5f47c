import { listOf } from '../../json/fields.ts';
import { asObject, asText, isObject, type Json, type JsonObject } from '../../json/values.ts';

const ATTACHMENTS = new Map([
  ['image', '[image]'],
  ['input_image', '[image]'],
  ['document', '[document]'],
]);

/** Content comes as a string or as a list of blocks. */
export function blocksOf(content: Json | undefined): JsonObject[] {
  return listOf(content).flatMap((block) =>
    typeof block === 'string' ? [{ type: 'text', text: block }] : isObject(block) ? [block] : [],
  );
}

/** A block's text. A placeholder stands for an attachment, which may be megabytes of base64. */
function blockText(block: JsonObject): string | undefined {
  return typeof block.text === 'string' ? block.text : ATTACHMENTS.get(asText(block.type) ?? '');
}

export function textsOf(content: Json | undefined): string[] {
  return blocksOf(content).flatMap((block) => blockText(block) ?? []);
}

/** A tool's result as plain text where it has nothing else, or else as it was written. */
export function resultOf(content: Json | undefined): Json {
  if (!Array.isArray(content)) return content ?? '';
  const parts = content.map((item) => blockText(asObject(item) ?? {}) ?? item);
  return parts.every((part) => typeof part === 'string') ? parts.join('\n') : parts;
}
