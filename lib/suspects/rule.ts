import { displayText } from '../json/values.ts';
import type { Session, SessionTurn } from '../model/session.ts';
import type { Call } from '../model/step.ts';
import { clip } from '../text.ts';

export interface Sign {
  turn: number;
  evidence: string;
}

/** Reads one failed session, and gives the turns that it points at, likeliest first. */
export type Rule = (session: Session) => Sign[];

/* A failed session may go on growing, and is read at each step. These keep that cheap. */
const MAX_TURNS_READ = 200;
export const MAX_TEXT_READ = 30_000;

/** The turns whose text is read: the last ones that still have it. */
export const readTurns = ({ turns }: Session) => turns.slice(-MAX_TURNS_READ).filter(({ remains }) => !remains);

export const resultText = ({ result, error }: Call) => clip(displayText(result) ?? error ?? '', MAX_TEXT_READ);

/** The agent's last reply to its user. */
export const lastAnswer = (turns: readonly SessionTurn[]) =>
  turns.findLast(({ depth, response }) => depth === 0 && response !== undefined);
