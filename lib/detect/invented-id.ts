import { distinct } from '../collections.ts';
import type { Json } from '../json/values.ts';
import { payloadOf, wasSent } from '../model/context.ts';
import type { Message } from '../model/messages.ts';
import type { SessionTurn } from '../model/session.ts';
import type { Call } from '../model/step.ts';
import { holdsMark } from '../redaction/mark.ts';
import type { Scanner, UndoLog } from '../scan.ts';
import { visitTexts } from '../search/texts.ts';
import { excerpt } from '../text.ts';
import { TextMap } from '../text-map.ts';
import { type Detector, eachCall, gather, nameWords, openingOf, type Sighting } from './detector.ts';
import { type Reference, referencesIn } from './id-arguments.ts';

const MAX_WORD_PIECES = 8;
const MAKES_THINGS =
  /\b(write|create|new|save|mkdir|touch|add|put|upload|export|download|copy|move|rename|generate|todo)\b/;

const wordsIn = (text: string) => text.match(/[a-z0-9][a-z0-9_.-]*/g) ?? [];
/** Runs of letters and of digits, so that W-123 and w123 read alike. */
const piecesOf = (word: string) => word.match(/[a-z]+|\d+/g) ?? [];

/** An id may stand inside a longer word, as in a file's name. */
function visitSpellings(word: string, visit: (spelling: string) => void): void {
  const pieces = /[^a-z]/.test(word) ? piecesOf(word) : undefined;
  visit(pieces?.join('') ?? word);
  if (!pieces || pieces.length === 1 || pieces.length > 2 * MAX_WORD_PIECES) return;
  for (let start = 0; start < pieces.length; start++) {
    let run = '';
    for (const piece of pieces.slice(start, start + MAX_WORD_PIECES)) {
      run += piece;
      visit(run);
    }
  }
}

/** Everything the model has been given so far: system, user and tool messages, never its own words. */
class Given {
  private readonly texts = new TextMap<boolean>();
  private readonly words = new Set<string>();
  private readonly messages = new Map<Message, true>();
  /** It was shown an image, a file or something since redacted, which could hold any id. Nothing more is read. */
  unreadable = false;

  constructor(private readonly undoLog: UndoLog) {}

  add(value: Json | undefined): void {
    if (!this.unreadable) visitTexts(value, (text) => this.addText(text));
  }

  addContext(context: readonly Message[] = []): void {
    for (const message of context) {
      if (message.role === 'assistant' || this.messages.has(message)) continue;
      this.undoLog.put(this.messages, message, true);
      for (const part of message.parts) {
        if (part.type === 'other') this.giveUp();
        else this.add(payloadOf(part));
      }
    }
  }

  has(value: string): boolean {
    const wanted = value.toLowerCase();
    // "Order 48213" is the user's way of giving ORD-48213.
    const digits = /^[a-z]+[_#-](\d{4,})$/.exec(wanted)?.[1];
    return (
      (digits !== undefined && this.words.has(digits)) ||
      wordsIn(wanted).every((word) => this.words.has(piecesOf(word).join('')))
    );
  }

  private giveUp(): void {
    this.undoLog.set<Given, 'unreadable'>(this, 'unreadable', true);
  }

  private addText(original: string): void {
    if (this.unreadable || this.texts.get(original)) return;
    const text = original.toLowerCase();
    if (/^data:\w+\/|^\[image\]/.test(text) || holdsMark(text)) {
      this.giveUp();
      return;
    }
    const fresh: string[] = [];
    const keep = (word: string) => {
      const known = this.words.size;
      if (this.words.add(word).size > known) fresh.push(word);
    };
    for (const word of wordsIn(text)) visitSpellings(word, keep);
    this.texts.set(original, true);
    this.undoLog.onRewind(() => {
      this.texts.set(original, false);
      for (const word of fresh) this.words.delete(word);
    });
  }
}

/** A guess at a path that turned out to exist, or the name of something new, is not invented. */
function isExcused({ type, name }: Reference, call: Call): boolean {
  if (type === 'id')
    return /^(id|request_?id)$/i.test(name) && /\b(create|new|send|submit)\b/.test(nameWords(call.name));
  const said = openingOf(call, 200);
  const exists =
    call.error === undefined && !/^(ok)?$/i.test(said) && !/not found|no such|n[o']t exist|ENOENT/i.test(said);
  return exists || MAKES_THINGS.test(nameWords(call.name));
}

/** Values that the schema itself lists. Examples in descriptions are not among them. */
function isListed(turn: SessionTurn, call: Call, value: string): boolean {
  const schema = JSON.stringify(turn.tools?.find(({ name }) => name === call.name)?.parameters ?? null);
  return (
    schema.match(/"(?:enum":\[[^\]]*|(?:const|default)":[^,}]*)/g)?.some((listed) => listed.includes(value)) ?? false
  );
}

const referencesOf = (call: Call) => (call.unasked ? [] : referencesIn(call.args));

function inventedIn(turn: SessionTurn, call: Call, given: Given): Sighting[] {
  return referencesOf(call).flatMap((reference) => {
    const { type, name, value } = reference;
    const sought = type === 'path' ? (value.split(/[/\\]/).findLast(Boolean) ?? value) : value;
    if (isExcused(reference, call) || given.has(sought) || isListed(turn, call, value)) return [];
    const message = `${call.name} was given ${name} "${excerpt(value, 80)}", which appears nowhere in what the model had seen`;
    return { subject: value, rule: type, message, turns: [turn] };
  });
}

/** It takes the texts that hold for the whole session, and then the turns. */
const inventedIds: Scanner<string | SessionTurn, Sighting> = (found, undoLog) => {
  const given = new Given(undoLog);
  // Without a context, the input is known only if records have told of every message from the first.
  const story: { hasOpening?: boolean; hasGap?: boolean } = {};
  return (turn) => {
    if (typeof turn === 'string') return given.add(turn);
    given.addContext(turn.context);
    const noted = (turn.notes ?? []).map(({ text, data }) => data ?? text);
    for (const value of [turn.system, turn.input, turn.extra, ...noted]) given.add(value);
    const isTold = turn.input !== undefined || wasSent(turn);
    if (story.hasOpening === undefined && (isTold || turn.calls.length > 0)) undoLog.set(story, 'hasOpening', isTold);
    if (!turn.fromRecord || turn.remains) undoLog.set(story, 'hasGap', true);
    const isKnown = (wasSent(turn) || (story.hasOpening && !story.hasGap)) && !given.unreadable && !turn.remains;
    for (const call of isKnown ? turn.calls : [])
      for (const sighting of inventedIn(turn, call, given)) found.push(sighting);
    for (const { result, error } of turn.calls) {
      given.add(result);
      given.add(error);
    }
  };
};

const turnsWithReferences = eachCall(({ turn, call }) => (referencesOf(call).length > 0 ? turn : undefined));

export const detectInventedIds: Detector = ({ turns, steps }, resume) => {
  const lastToCheck = resume(turnsWithReferences, turns).at(-1);
  if (!lastToCheck) return [];
  const stated = distinct(
    steps.map(({ userId, record }) => (record && record.turn === undefined ? record.userText : userId)),
  );
  return gather('invented_id', resume(inventedIds, [...stated, ...turns.slice(0, lastToCheck.index)]));
};
