import type { Summary } from '../api/session.ts';
import { groupBy } from '../collections.ts';
import { compareText } from '../text.ts';
import { hasPassed } from '../vocabulary.ts';
import type { Topic } from './api.ts';
import type { PromptGroup } from './group-prompts.ts';

type Session = Pick<Summary, 'id' | 'title' | 'outcome' | 'failed' | 'startedAt'>;
type Successes = Pick<Topic, 'succeeded' | 'finished'>;

const EXAMPLES = 3;
/** With so few sessions, a request made once is still worth showing. */
const FEW_SESSIONS = 20;
const UNMET = { minFailures: 3, minGap: 0.1, minZ: 2 };

function tally(sessions: Session[]): Successes {
  const succeeded = sessions.filter(hasPassed).length;
  return { succeeded, finished: succeeded + sessions.filter(({ failed }) => failed).length };
}

/** It falls behind the other sessions, and either mostly fails or is behind by more than chance (a z-test). */
function isUnmet(topic: Successes, all: Successes): boolean {
  if (topic.finished - topic.succeeded < UNMET.minFailures) return false;
  const rate = topic.succeeded / topic.finished;
  const others = all.finished - topic.finished;
  if (others === 0) return rate < 0.5;
  const gap = (all.succeeded - topic.succeeded) / others - rate;
  const pooled = all.succeeded / all.finished;
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / topic.finished + 1 / others));
  return gap >= UNMET.minGap && (rate < 0.5 || gap >= UNMET.minZ * error);
}

/** Turns groups of prompts into topics with their sessions and figures, largest first. */
export function describeTopics(groups: PromptGroup[], sessions: Session[]): Topic[] {
  const byTitle = groupBy(sessions, ({ title }) => title);
  const sessionsOf = (texts: string[]) => texts.flatMap((text) => byTitle.get(text) ?? []);
  const all = tally(sessions);
  const topics = groups.map(({ label, wordings }): Topic => {
    const members = sessionsOf(wordings.flat()).sort(failedThenNewest);
    const own = tally(members);
    return {
      label,
      sessions: members.length,
      sessionIds: members.map(({ id }) => id),
      ...own,
      successRate: own.finished > 0 ? own.succeeded / own.finished : null,
      unmet: isUnmet(own, all),
      examples: examplesAmong(wordings)
        .flatMap((texts) => sessionsOf(texts).sort(failedThenNewest).slice(0, 1))
        .map(({ id, title }) => ({ sessionId: id, text: title ?? '' })),
    };
  });
  return topics
    .filter((topic) => topic.sessions > 1 || sessions.length <= FEW_SESSIONS)
    .sort((a, b) => b.sessions - a.sessions || compareText(a.label, b.label));
}

/** Spread over the more typical half, because the most typical few are nearly the same sentence. */
function examplesAmong(wordings: string[][]): string[][] {
  const step = Math.max(1, Math.floor(wordings.length / 2 / (EXAMPLES - 1)));
  return wordings.filter((_, place) => place % step === 0).slice(0, EXAMPLES);
}

function failedThenNewest(a: Session, b: Session): number {
  return Number(b.failed) - Number(a.failed) || compareText(b.startedAt, a.startedAt) || compareText(a.id, b.id);
}
