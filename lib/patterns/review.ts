import { z } from 'zod';
import { distinct, groupBy } from '../collections.ts';
import { asData, dataRule } from '../prompts/as-data.ts';
import { excerpt } from '../text.ts';
import type { ReviewedPattern } from './api.ts';

/* What a model is asked when it reviews sessions, and what is made of its replies. */

const prose = (length: number) => z.string().overwrite((text) => excerpt(text, length));
const wording = {
  title: prose(160).min(1),
  explanation: prose(800).default(''),
  suggestion: prose(500).default(''),
};
const WORDING =
  '"title": "a short name", "explanation": "what goes wrong and why", "suggestion": "the change to try first"';

export const BatchReply = z.object({
  patterns: z.array(z.object({ ...wording, sessionIds: z.array(z.coerce.string()) })),
});
export const MergeReply = z.object({
  patterns: z.array(z.object({ ...wording, numbers: z.array(z.coerce.number()) })),
});

export const BATCH_INSTRUCTIONS = `You review recorded sessions of LLM agents. Each one failed, or was among the slowest tenth of its agent's.
Find the causes behind them, at most 8, most important first. Name what the transcripts show; do not guess.
${dataRule('session')}
Reply with JSON only: {"patterns": [{${WORDING}, "sessionIds": ["the id of each session that shows it, exactly as given"]}]}`;

export const MERGE_INSTRUCTIONS = `You merge numbered failure patterns, found in separate batches of LLM agents' sessions, into one list.
Join those that have the same cause, and use each number once. Put the most important first.
${dataRule('pattern')}
Reply with JSON only: {"patterns": [{${WORDING}, "numbers": [the number of each pattern that it joins]}]}`;

/** A text ready for a prompt, and what it stands for. */
export interface Piece<T> {
  of: T;
  text: string;
}

export function sessionPiece(id: string, reason: 'failed' | 'slow', transcript: string): Piece<string> {
  return { of: id, text: asData('session', `id: ${JSON.stringify(id)}\nchosen as: ${reason}\n\n${transcript}`) };
}

export function patternPieces(patterns: ReviewedPattern[]): Piece<ReviewedPattern>[] {
  return patterns.map((pattern, index) => {
    const { title, explanation, suggestion, sessionIds } = pattern;
    const shown = { number: index + 1, title, explanation, suggestion, sessions: sessionIds.length };
    return { of: pattern, text: asData('pattern', JSON.stringify(shown)) };
  });
}

export const promptOf = (pieces: Piece<unknown>[]) => pieces.map(({ text }) => text).join('\n');

/** In order, each batch's prompt within `maxBytes`. A piece that is larger by itself is left out. */
export function inBatches<T>(pieces: Piece<T>[], maxBytes: number): Piece<T>[][] {
  const encoder = new TextEncoder();
  const batches: Piece<T>[][] = [];
  let room = 0;
  for (const piece of pieces) {
    const size = encoder.encode(piece.text).length + 1;
    if (size > maxBytes) continue;
    if (size > room) {
      batches.push([]);
      room = maxBytes;
    }
    batches.at(-1)?.push(piece);
    room -= size;
  }
  return batches;
}

/** Drops every cited id that was not sent, and every pattern that is then left with none. */
export function checkCitations(cited: ReviewedPattern[], sent: string[]) {
  const known = new Set(sent);
  const discardedIds = distinct(cited.flatMap(({ sessionIds }) => sessionIds.filter((id) => !known.has(id)))).length;
  const patterns = cited
    .map((pattern) => ({ ...pattern, sessionIds: distinct(pattern.sessionIds.filter((id) => known.has(id))) }))
    .filter(({ sessionIds }) => sessionIds.length > 0);
  return { patterns, discardedIds };
}

const sessionsOf = (patterns: ReviewedPattern[]) => distinct(patterns.flatMap(({ sessionIds }) => sessionIds));

/** Joins patterns of one title. Most sessions first; ties keep the model's order. */
export function ranked(patterns: ReviewedPattern[]): ReviewedPattern[] {
  return [...groupBy(patterns, ({ title }) => title.toLowerCase()).values()]
    .flatMap((same) => same.slice(0, 1).map((first) => ({ ...first, sessionIds: sessionsOf(same) })))
    .sort((a, b) => b.sessionIds.length - a.sessionIds.length);
}

/** The model only says which patterns belong together, so it can neither add a session nor lose one. */
export function applyMerge(patterns: ReviewedPattern[], reply: z.infer<typeof MergeReply>): ReviewedPattern[] {
  const unused = new Set(patterns);
  const merged = reply.patterns.flatMap(({ numbers, ...words }) => {
    const joined = numbers.flatMap((number) => patterns[number - 1] ?? []).filter((pattern) => unused.delete(pattern));
    return joined.length > 0 ? [{ ...words, sessionIds: sessionsOf(joined) }] : [];
  });
  return ranked([...merged, ...unused]);
}
