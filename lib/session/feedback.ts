import type { Feedback } from '../api/session.ts';
import type { FailingScore } from '../api/settings.ts';
import { type FeedbackEvent, spanEventId } from '../events/types.ts';
import { asNumber, stringOf } from '../json/values.ts';
import type { SessionTurn } from './model.ts';
import type { StatedFeedback, Step } from './step.ts';
import { turnsByStep } from './turns.ts';

const NEGATIVE_WORDS = new Set(['false', 'down', 'fail', 'failed']);

function isNegative({ name, value }: StatedFeedback, failingScores: readonly FailingScore[]): boolean {
  const number = asNumber(value);
  const range = failingScores.find((failing) => failing.name === name);
  if (range && number !== undefined) return number < (range.below ?? number) || number > (range.above ?? number);
  return number === undefined ? NEGATIVE_WORDS.has(stringOf(value).trim().toLowerCase()) : number <= 0;
}

function feedbackOf(
  id: string,
  given: StatedFeedback,
  turn: SessionTurn | undefined,
  failing: readonly FailingScore[],
): Feedback {
  const { name = null, value, comment = null, source = null } = given;
  return { id, name, value, comment, source, turn: turn?.index ?? null, negative: isNegative(given, failing) };
}

export function collectFeedback(
  steps: readonly Step[],
  events: readonly FeedbackEvent[],
  turns: SessionTurn[],
  failing: readonly FailingScore[],
): Feedback[] {
  const rated = steps.filter((step) => step.feedback);
  if (rated.length + events.length === 0) return [];
  const byStep = turnsByStep(turns);
  const turnOf = ({ turnId, turn, traceId, spanId }: FeedbackEvent) =>
    byStep.get(turnId ?? (traceId && spanId && spanEventId(traceId, spanId))) ?? turns[(turn ?? 0) - 1];
  return [
    ...rated.flatMap(({ id, parentId, feedback = [] }) =>
      feedback.map((given, i) => feedbackOf(`${id}#${i}`, given, byStep.get(id) ?? byStep.get(parentId), failing)),
    ),
    // Feedback with neither a value nor a comment withdraws what had the same id.
    ...events
      .filter(({ value, comment, findingId }) => !findingId && (value !== null || comment))
      .map((event) => feedbackOf(event.id, event, turnOf(event), failing)),
  ];
}
