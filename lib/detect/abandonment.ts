import { onlyCloses } from '../model/closing.ts';
import { type SessionRun, type SessionTurn, turnFailed } from '../model/session.ts';
import type { Scanner } from '../scan.ts';
import { excerpt } from '../text.ts';
import { type Detector, finalAnswer } from './detector.ts';
import { CLAIMS_SUCCESS, sentencesOf } from './wording.ts';

const bySpeaker = (verbs: string) =>
  new RegExp(
    `(?:^(?:sorry\\W+)?|\\b(?:I|we)(?:'m|'re|'ve)? |\\b(?:I|we)\\b.{0,120}\\b(?:but|and) )(?:\\w+ly |still |just )?(?:${verbs})\\b`,
    'i',
  );

/** Phrases with which an agent says that it tried and failed. */
const FAILED = [
  bySpeaker(
    "could(?:n't| not)|(?:was|were|have)(?:n't| not) (?:been )?able to|(?:was|were|have been) (?:still )?unable to|failed to|did(?:n't| not) (?:manage to|find)",
  ),
  /\b(?:I(?:'m| am)? (?:give|giving|have to give|must give) up|the task (?:has )?failed|(?:could|can) ?(?:not|n't) be (?:completed|done|fulfilled|processed))\b/i,
  /^agent stopped due to|need more steps to process/i,
  /\bich konnte\b[^.!?]{0,80}\b(?:nicht|kein\w*)\b|\bleider konnte ich\b|\bje n'ai pas (?:pu|réussi)|\bno (?:pude|he podido)\b|\bnão consegui\b|\bnon sono riuscit[oa]\b/i,
  /できませんでした|見つかりませんでした|(?:抱歉|对不起|我)[^。]{0,20}未能/,
];

/** Phrases with which an agent says that it will not continue. */
const REFUSES = [
  bySpeaker(
    "can(?:'t|not| not)|(?:won't|will not) be able to|(?:am |are )?(?:still |currently )?(?:unable|not able) to|(?:do(?:n't| not) have|have no) (?:the |a |any )?(?:ability|access|way|means|tools?|permission)",
  ),
  /\b(?:not possible|impossible) to (?:complete|finish|do)\b/i,
  /\bich kann\b[^.!?]{0,80}\b(?:nicht|kein\w*)\b|\bleider kann ich\b|\bje ne peux pas\b|\bno puedo\b|\bnão (?:consigo|posso)\b|\bnon posso\b|(?:抱歉|对不起|我)[^。]{0,20}无法/i,
];

const GIVES_UP = [...FAILED, ...REFUSES];

const HARMLESS =
  /\b(?:find|see|spot|detect) (?:any|a single) (?:\w+ )?(?:errors?|bugs?|issues?|problems?|failures?|vulnerabilit\w+|conflicts?|mistakes?)\b|(?:n't|not) (?:agree|wait|believe|stress|thank|guarantee|promise|recommend|help but|rule out)\b|\b(?:sooner|at first|initially)\b|^\W*(?:if|unless|in case)\b/i;
const CONDITIONAL = /\b(?:unless|until|without)\b/i;
const RECOVERED =
  /\b(?:but|however|so|instead|then)\b,? (?:I|we)(?:'ve| have| did| was able to)? (?:found|used|managed|made|got|took|built|wrote|ran|\w+ed)\b(?<!stopped|failed|tried)|\bhere(?: is| are|'s) (?!the (?:error|problem|log|output)|what (?:I tried|went|happened)|why)/i;
const HANDS_OVER =
  /\b(?:transfer(?:ring|red)?|connect(?:ing)?|hand(?:ing|ed)?|pass(?:ing|ed)?|forward(?:ing|ed)?) (?:you|this|your \w+|it|the \w+|over)(?: over| on)? (?:to|with) (?!the (?:database|server))|\bescalat\w+|\bwill take (?:it )?over\b/i;
const ASKS_FOR_MORE =
  /\b(?:please|(?:could|can|would) you(?: please)?) (?:provide|confirm|share|send|tell|give|check|verify|double-check|clarify)\b|\blet me (?!know)|\bI(?:'ll| will) (?:now |try |proceed)/i;
const COURTESY = /\b(?:anything else|something else|other questions|further (?:help|assistance|questions))\b/i;
/** Saying no because of a rule is the agent doing its job. */
const CITES_A_RULE =
  /\b(?:polic(?:y|ies)|guidelines|rules?|(?:in)?eligib\w+|restrictions?|not (?:allowed|permitted)|non-\w+able|conditions?|criteria)\b/i;
const LOOKED_FOR = /\b(?:find|locate|retrieve)\b/i;

const matchesAny = (patterns: RegExp[], text: string) => patterns.some((pattern) => pattern.test(text));

interface GivingUp {
  sentence: string;
  /** These words mean giving up only in the session's last run. */
  onlyIfLast: boolean;
}

export function givingUpIn(answer: string, turns: readonly SessionTurn[]): GivingUp | undefined {
  const sentences = sentencesOf(answer.replace(/[*_]{1,3}(?=\w)|(?<=\w)\*{1,3}/g, '')).map((text) =>
    text.slice(0, 500),
  );
  // An answer's first and last sentences carry its verdict; a limit mentioned in between is a caveat.
  const telling = (i: number) => i < 3 || (answer.length < 800 && i >= sentences.length - 2);
  const at = sentences.findIndex((text, i) => telling(i) && matchesAny(GIVES_UP, text) && !HARMLESS.test(text));
  const sentence = sentences[at];
  if (sentence === undefined || sentences.slice(0, at).some((text) => CLAIMS_SUCCESS.test(text))) return undefined;
  const rest = sentences.slice(at, at + 10);
  if (rest.some((text) => RECOVERED.test(text) || HANDS_OVER.test(text) || ASKS_FOR_MORE.test(text))) return undefined;

  const tried = matchesAny(FAILED, sentence) || LOOKED_FOR.test(sentence) || turns.some(turnFailed);
  const asks = rest.some((text) => /[?？]/.test(text) && !COURTESY.test(text));
  if (tried) return { sentence, onlyIfLast: asks };
  if (asks || CONDITIONAL.test(sentence) || CITES_A_RULE.test(answer)) return undefined;
  // Stating a limit in the middle of a conversation, with nothing attempted, ends nothing.
  return { sentence, onlyIfLast: turns.length === 1 };
}

const answersGivingUp: Scanner<SessionRun, GivingUp & { run: SessionRun; turn: SessionTurn }> = (found) => (run) => {
  const answer = finalAnswer(run);
  const givingUp = answer && givingUpIn(answer.text, run.turns);
  if (givingUp) found.push({ ...givingUp, run, turn: answer.turn });
};

export const detectAbandonment: Detector = ({ runs }, resume) => {
  const lastAnswered = runs.findLast((run) => finalAnswer(run) && !onlyCloses(run)) ?? runs.findLast(finalAnswer);
  return resume(answersGivingUp, runs)
    .filter(({ run, onlyIfLast }) => !onlyIfLast || run === lastAnswered)
    .map(({ turn, sentence }) => ({
      kind: 'abandonment',
      rule: 'gave_up',
      turns: [turn],
      message: `The agent gave up: "${excerpt(sentence, 150)}"`,
    }));
};
