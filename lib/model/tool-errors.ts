import { bothEnds, withoutColours } from '../error-text.ts';
import { decodeJson } from '../json/parse.ts';
import { asObject, asText, displayText, isObject, type Json } from '../json/values.ts';

const MAX_ERROR_LENGTH = 2000;
export const UNEXPLAINED_ERROR = 'Failed, with no message';

/** How runtimes open a result that reports a failure. "Error handling guide" is not one of them. */
const ERROR_OPENING =
  /^\s*(?:(?:[\w.]*(?:Error|Exception)|error|ERROR)(?: \w*\d| \([^)\n]*\))?:|Error (?:executing|calling|invoking|running|while|in|when)\b|An error occurred\b|Traceback \(most recent call last\)|<tool_use_error>)/;

/** The message in an `error` field, which senders also fill with null, false, 0, "" or {} for "none". */
export function errorText(error: Json | undefined): string | undefined {
  if (!error || (typeof error === 'object' && Object.keys(error).length === 0)) return undefined;
  if (error === true) return UNEXPLAINED_ERROR;
  return asText(asObject(error)?.message) ?? displayText(error);
}

export function describeFailure(result: Json | undefined): string {
  return bothEnds(errorText(asObject(result)?.error) ?? displayText(result) ?? UNEXPLAINED_ERROR, MAX_ERROR_LENGTH);
}

/** The failure that a tool's result reports, if it does. */
export function errorInResult(result: Json | undefined): string | undefined {
  if (typeof result === 'string' && ERROR_OPENING.test(withoutColours(result.slice(0, 1000))))
    return describeFailure(result);
  const value = typeof result === 'string' && !/error/i.test(result) ? result : decodeJson(result);
  if (!isObject(value)) return undefined;
  // A number under "error" is as likely a measurement as a failure.
  const stated = typeof value.error !== 'number' && errorText(value.error);
  return stated || value.isError === true || value.is_error === true ? describeFailure(value) : undefined;
}
