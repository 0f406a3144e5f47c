import type { z } from 'zod';
import { describeIssue, plainIssue } from '../api/issues.ts';
import { isObject, type Json } from '../json/values.ts';
import { excerpt } from '../text.ts';

function parsed(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const bare = (text: string) => text.replace(/[\s\\]/g, '');

/**
 * An object amid prose may be a quotation from the data, with the real answer in the prose or in a second object.
 * So it counts only if the prompt does not hold it, and the prose gives no other value for any of its fields.
 */
function isInDoubt(json: string, value: Json, prose: string, prompt: string): boolean {
  if (!/[\p{L}\p{N}]/u.test(prose)) return false;
  if (!isObject(value) || bare(prompt).includes(bare(json))) return true;
  if (Object.keys(value).some((key) => prose.includes(`"${key}"`))) return true;
  const given = Object.values(value).filter((field) => typeof field === 'number');
  const mentioned = prose.replace(/\bturns? \d+/gi, '').match(/\d*\.?\d+|\bzero\b/gi) ?? [];
  return given.length > 0 && mentioned.some((number) => !given.includes(Number(number) || 0));
}

/** The one JSON object of a model's reply to `prompt`: bare, in a code fence, or amid prose. Throws if there is none. */
export function readReply<T>(reply: string, schema: z.ZodType<T>, prompt = ''): T {
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, '').trim();
  const unreadable = (why: string) =>
    new Error(`The model's reply could not be read. ${why} It began: "${excerpt(text, 160)}"`);
  const json = text.slice(Math.max(0, text.search(/\{\s*"/)), text.lastIndexOf('}') + 1);
  const value = parsed(json);
  if (value === undefined) throw unreadable('It is not one JSON object.');
  if (isInDoubt(json, value, text.replace(json, ' ').replace(/```(json)?/gi, ''), prompt))
    throw unreadable('Its JSON may be a quotation, and not its answer.');
  const result = schema.safeParse(value, { error: plainIssue });
  if (result.success) return result.data;
  throw unreadable(
    result.error.issues
      .slice(0, 1)
      .map((issue) => describeIssue(issue, 'It'))
      .join(),
  );
}
