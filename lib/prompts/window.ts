import { invalid } from '../errors.ts';
import { formatCount } from '../figures.ts';

/* Keeps a prompt within a model's context window, with no tokenizer at hand. */

interface Room {
  /** For the reply, with the model's reasoning. */
  maxOutputTokens: number;
  /** For what follows the instructions. */
  promptBytes: number;
}

/** Low on purpose: JSON and ids take more tokens than prose. */
const BYTES_PER_TOKEN = 2.5;
const LEAST_PROMPT_BYTES = 1000;

const bytesOf = (text: string) => new TextEncoder().encode(text).length;

/** Shares a window out. The reply gets `chosen` tokens, or else `usual` but no more than a quarter. */
export function roomIn(window: number, instructions: string, output: { chosen?: number; usual: number }): Room {
  const maxOutputTokens = output.chosen ?? Math.min(output.usual, Math.floor(window / 4));
  const promptBytes = Math.floor((window - maxOutputTokens) * BYTES_PER_TOKEN) - bytesOf(instructions);
  if (promptBytes >= LEAST_PROMPT_BYTES) return { maxOutputTokens, promptBytes };
  throw invalid(
    `A context window of ${formatCount(window)} tokens has no room for a session beside the instructions and ${formatCount(maxOutputTokens)} tokens of output. Lower the output limit, shorten any rubric, or state a larger window with "turnreel prices set --context-window".`,
  );
}

/** The longest text of `write` that has at most `maxChars` characters and `maxBytes` bytes, or near it. */
export function fitted(write: (maxChars: number) => string, maxChars: number, maxBytes: number): string {
  let limit = Math.min(maxChars, maxBytes);
  let text = write(limit);
  while (bytesOf(text) > maxBytes && limit > 0) {
    limit = Math.floor(Math.min(limit, text.length) * Math.min(0.95, maxBytes / bytesOf(text)));
    text = write(limit);
  }
  return text;
}

/** Tokenizers do not join words, long numbers or runs of signs, so each of these takes a token at least. */
const PIECE = /[\p{L}\p{M}]{1,12}|\p{N}{1,3}|[^\s\p{L}\p{M}\p{N}]{2,}/gu;
/** Some servers only estimate their count, at four characters to a token. */
const CHARS_PER_TOKEN = 4.2;
const SLACK_TOKENS = 200;

/** Whether a server that counted `tokens` of input cannot have read all of `sent`. */
export function isTooFew(tokens: number, sent: string): boolean {
  const least = Math.min(sent.match(PIECE)?.length ?? 0, sent.length / CHARS_PER_TOKEN);
  return tokens < least - SLACK_TOKENS;
}

/** Windows are powers of two, and Ollama cuts a prompt to within two tokens of its window, or of half of it. */
export const fillsAWindow = (tokens: number) =>
  tokens > 2000 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 2;
