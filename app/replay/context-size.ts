import type { TurnOutline } from '../../lib/api/session.ts';

export interface ContextMeasure {
  unit: 'tokens' | 'characters';
  of: (turn: TurnOutline) => number | null;
}

const IN_TOKENS: ContextMeasure = { unit: 'tokens', of: (turn) => turn.inputTokens || null };
const IN_CHARACTERS: ContextMeasure = { unit: 'characters', of: (turn) => turn.contextLength };

/** Tokens where the sender counts them; else characters. One session never mixes the two. */
export const contextMeasure = (turns: TurnOutline[]) => (turns.some(IN_TOKENS.of) ? IN_TOKENS : IN_CHARACTERS);
