import { distinct } from '../collections.ts';
import { displayText } from '../json/values.ts';
import { payloadOf } from '../model/context.ts';
import type { Message } from '../model/messages.ts';
import type { SessionTurn } from '../model/session.ts';
import { clip, excerpt } from '../text.ts';
import { MAX_TEXT_READ, type Rule, readTurns, resultText } from './rule.ts';

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
const CODE = /```.*?(?:```|$)|Traceback \(most recent call last\).*/gs;
/** "1." and "Step 2" count items, and state nothing. */
const NUMBERING = /^[ \t#*>-]{0,20}\d+[.)]|\b(?:step|option|item|no\.) ?\d+/gim;
/** Two capitalised words in the middle of a sentence. */
const NAME = /(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})+/g;
const MAX_SOURCE_LENGTH = 2_000_000;
const MAX_FRACTIONS = 300;
const MAX_FACTS = 30;

const amountOf = (numeral: string) => Number(numeral.replaceAll(',', ''));

/** All that the agent has been told so far. */
class Sources {
  private readonly numbers = new Set<number>();
  private readonly fractions: number[] = [];
  private readonly words = new Set<string>();
  /** Most replies name nobody, so texts are split into words only when one does. */
  private readonly unsplit: string[] = [];
  private readonly seen = new Set<Message>();
  private room = MAX_SOURCE_LENGTH;

  /** Past its limit it no longer knows every source, so it must accuse nothing. */
  get isFull(): boolean {
    return this.room < 0;
  }

  add(text: string | undefined): void {
    if (!text) return;
    this.room -= text.length;
    if (this.isFull) return;
    this.unsplit.push(text);
    for (const [numeral] of text.matchAll(NUMBER)) {
      for (const part of [numeral, ...numeral.split(/[,.]/)]) this.numbers.add(amountOf(part));
      if (numeral.includes('.') && this.fractions.length < MAX_FRACTIONS) this.fractions.push(amountOf(numeral));
    }
  }

  addGiven({ system, input, context = [], notes = [] }: SessionTurn): void {
    for (const text of [
      system,
      input,
      ...notes.map(({ kind, data }) => (kind === 'retrieval' ? displayText(data) : undefined)),
    ])
      this.add(text);
    for (const message of context) {
      if (message.role === 'assistant' || this.seen.has(message)) continue;
      this.seen.add(message);
      for (const part of message.parts) this.add(displayText(payloadOf(part)));
    }
  }

  /** Amounts with cents are worked out from prices. Almost any whole number is the sum of two others. */
  private isSumOrDifference(amount: number): boolean {
    if (Number.isInteger(amount)) return false;
    const has = (other: number) => this.numbers.has(Number(Math.abs(other).toFixed(2)));
    return this.fractions.some((known) => has(amount - known) || has(amount + known));
  }

  has(fact: string): boolean {
    if (/^\d/.test(fact)) return this.numbers.has(amountOf(fact)) || this.isSumOrDifference(amountOf(fact));
    for (const text of this.unsplit.splice(0))
      for (const word of text.toLowerCase().match(/[a-z]{3,}/g) ?? []) this.words.add(word);
    return fact
      .toLowerCase()
      .split(' ')
      .some((word) => this.words.has(word));
  }
}

/** The figures and names that a reply states. One digit is too often a count that the agent made itself. */
function factsIn(reply: string): string[] {
  const prose = clip(reply, MAX_TEXT_READ).replace(CODE, ' ').replace(NUMBERING, ' ');
  const figures = (prose.match(NUMBER) ?? []).filter((numeral) => numeral.length > 1);
  return [figures, prose.match(NAME) ?? []].flatMap((facts) => distinct(facts).slice(0, MAX_FACTS));
}

/** The first reply with a figure or a name that is in no prompt and no tool's result. */
export const unsourcedFacts: Rule = (session) => {
  const turns = readTurns(session);
  if (turns.length < session.turns.length) return [];
  const sources = new Sources();
  for (const turn of turns) {
    sources.addGiven(turn);
    // A turn record holds a reply together with the results that it may rest on.
    for (const call of turn.calls) sources.add(displayText(call.result) ?? call.error);
    if (sources.isFull) return [];
    // What an agent tells its sub-agent is that one's prompt.
    const isBriefing =
      turn.depth === 0 &&
      turns.slice(turn.index, turn.index + 2).some(({ depth, runId }) => depth > 0 && runId === turn.runId);
    if (isBriefing) sources.add(turn.response);
    const facts = isBriefing ? [] : factsIn(turn.response ?? '').filter((fact) => !sources.has(fact));
    if (facts.length === 0) continue;
    const named = facts
      .slice(0, 3)
      .map((fact) => `"${fact}"`)
      .join(', ');
    return [{ turn: turn.index, evidence: `The reply states ${named}, which no prompt or tool result had given` }];
  }
  return [];
};

const CONCLUSION = /\b(?:answer|result)(?: is:?|:)[\s*]*([^\n*]{2,100})|\*\*([^\n*:]{2,60})\*\*/gi;

/** What a reply gives as its answer, or else stresses last. */
function conclusionOf({ response = '' }: SessionTurn): string | undefined {
  const [, stated, stressed] = [...response.slice(-2000).matchAll(CONCLUSION)].at(-1) ?? [];
  return (stated ?? stressed)?.replace(/^["\s]+|[".\s]+$/g, '') || undefined;
}

/** Where the conclusion of a failed session first appears, unless the user gave it. */
export const answerOrigin: Rule = (session) => {
  const turns = readTurns(session);
  const last = turns.slice(-3).findLast(conclusionOf);
  const answer = last && conclusionOf(last);
  if (!answer || turns.some(({ input }) => input?.includes(answer))) return [];
  const first = turns.find(
    ({ response, calls }) => response?.includes(answer) || calls.some((call) => resultText(call).includes(answer)),
  );
  return first ? [{ turn: first.index, evidence: `The answer's "${excerpt(answer, 80)}" first appears here` }] : [];
};
