import { z } from 'zod';
import type { SessionDetail, Turn } from '../api/session.ts';
import type { Judge } from '../api/settings.ts';
import { asData, dataRule } from '../prompts/as-data.ts';
import { fitted, roomIn } from '../prompts/window.ts';
import { sessionAsMarkdown } from '../render/markdown.ts';

const MAX_TRANSCRIPT_CHARS = 60_000;
const USUAL_OUTPUT_TOKENS = 2000;
const TAG = 'transcript';

export const Score = z.object({ reason: z.string().trim().min(1), score: z.number().min(0).max(1) });
export type Score = z.infer<typeof Score>;

const saysSomething = ({ input, reasoning, response, toolCalls }: Turn) =>
  Boolean(input || reasoning || response) || toolCalls.some(({ args, result }) => (args ?? result ?? null) !== null);

export const hasContent = ({ turns }: SessionDetail) => turns.some((turn) => !turn.sampledOut && saysSomething(turn));

/** What happened, without anyone's opinion of it. Ids, tags, metadata and unknown fields often carry a label. */
function blindTranscript(detail: SessionDetail, maxChars: number): string {
  const blind: SessionDetail = {
    ...detail,
    session: {
      ...detail.session,
      id: 'under review',
      outcome: 'running',
      failed: false,
      environment: null,
      version: null,
      problem: null,
      userId: null,
      experiment: null,
      taskId: null,
      trial: null,
      tags: [],
    },
    turns: detail.turns.map((turn) => ({ ...turn, extra: null })),
    findings: [],
    suspects: [],
    feedback: [],
    metadata: {},
  };
  return sessionAsMarkdown(blind, { maxChars }).replace(/^- \*\*Outcome:.*\n/m, '');
}

/** Gives the question for each session. Throws `invalid` if the model's window has no room for one. */
export function judgeQuestions({ rubric, maxOutputTokens: chosen }: Judge, window = Infinity) {
  const system = [
    'You grade one recorded session of an AI agent by the rubric below. Length is no merit in itself.',
    dataRule(TAG),
    `Rubric:\n${rubric}`,
    'Reply with one JSON object and nothing else: {"reason": "one to three sentences that cite turns", "score": a number from 0 (worst) to 1 (best)}. If the rubric uses another scale, map it onto 0 to 1.',
  ].join('\n\n');
  const { maxOutputTokens, promptBytes } = roomIn(window, system, { chosen, usual: USUAL_OUTPUT_TOKENS });
  return (detail: SessionDetail) => {
    const write = (maxChars: number) =>
      `${asData(TAG, blindTranscript(detail, maxChars))}\n\nGrade the session above by the rubric. Reply with the JSON object only.`;
    return { system, prompt: fitted(write, MAX_TRANSCRIPT_CHARS, promptBytes), schema: Score, maxOutputTokens };
  };
}
