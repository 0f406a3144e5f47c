import type { Json } from '../json/values.ts';
import type { Message } from '../messages/types.ts';
import { holdsMark } from '../redaction/mark.ts';
import { payloadOf, wasSent } from '../session/context.ts';
import type { SessionTurn } from '../session/model.ts';
import { visitTexts } from '../session/search-text.ts';
import type { Call } from '../session/step.ts';
import { excerpt } from '../text.ts';
import { TextMap } from '../text-map.ts';
import { callsIn, type Detector, Gathered, nameWords, openingOf } from './detector.ts';
import { type Reference, referencesIn } from './id-arguments.ts';

const MAX_WORD_PIECES = 8;
const MAKES_THINGS =
  /\b(write|create|new|save|mkdir|touch|add|put|upload|export|download|copy|move|rename|generate|todo)\b/;

const wordsIn = (text: string) => text.match(/[a-z0-9][a-z0-9_.-]*/g) ?? [];
/** Runs of letters and of digits, so that W-123 and w123 read alike. */
const piecesOf = (word: string) => word.match(/[a-z]+|\d+/g) ?? [];

/** Everything the model has been given so far: system, user and tool messages, never its own words. */
class Given {
  private readonly texts = new TextMap<true>();
  private readonly words = new Set<string>();
  private readonly messages = new Set<Message>();
  /** It was shown an image, a file or something since redacted, which could hold any id. */
  unreadable = false;

  add(value: Json | undefined): void {
    visitTexts(value, (original) => {
      if (this.texts.get(original)) return;
      this.texts.set(original, true);
      const text = original.toLowerCase();
      if (/^data:\w+\/|^\[image\]/.test(text) || holdsMark(text)) this.unreadable = true;
      for (const word of wordsIn(text)) this.addWord(piecesOf(word));
    });
  }

  addContext(context: readonly Message[] = []): void {
    for (const message of context) {
      if (message.role === 'assistant' || this.messages.has(message)) continue;
      this.messages.add(message);
      for (const part of message.parts) {
        if (part.type === 'other') this.unreadable = true;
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

  /** An id may stand inside a longer word, as in a file's name. */
  private addWord(pieces: string[]): void {
    this.words.add(pieces.join(''));
    if (pieces.length === 1 || pieces.length > 2 * MAX_WORD_PIECES) return;
    for (let start = 0; start < pieces.length; start++) {
      let run = '';
      for (const piece of pieces.slice(start, start + MAX_WORD_PIECES)) {
        run += piece;
        this.words.add(run);
      }
    }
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

export const detectInventedIds: Detector = ({ turns, steps }) => {
  const references = new Map(callsIn(turns).map(({ call }) => [call, call.unasked ? [] : referencesIn(call.args)]));
  const lastToCheck = turns.findLast(({ calls }) => calls.some((call) => references.get(call)?.length));
  if (!lastToCheck) return [];
  const found = new Gathered('invented_id');
  const given = new Given();
  for (const { userId, record } of steps) given.add(record && record.turn === undefined ? record.userText : userId);
  // Without a context, the input is known only if records have told of every message from the first.
  const opening = turns.find((turn) => turn.input !== undefined || wasSent(turn) || turn.calls.length > 0);
  let wholeStory = opening !== undefined && (opening.input !== undefined || wasSent(opening));
  for (const turn of turns.slice(0, lastToCheck.index)) {
    given.addContext(turn.context);
    for (const value of [
      turn.system,
      turn.input,
      turn.extra,
      ...(turn.notes ?? []).map(({ text, data }) => data ?? text),
    ])
      given.add(value);
    wholeStory &&= turn.fromRecord === true && !turn.remains;
    for (const call of (wasSent(turn) || wholeStory) && !given.unreadable ? turn.calls : []) {
      for (const reference of references.get(call) ?? []) {
        const { type, name, value } = reference;
        const sought = type === 'path' ? (value.split(/[/\\]/).findLast(Boolean) ?? value) : value;
        if (isExcused(reference, call) || given.has(sought) || isListed(turn, call, value)) continue;
        found.add(
          value,
          type,
          `${call.name} was given ${name} "${excerpt(value, 80)}", which appears nowhere in what the model had seen`,
          turn,
        );
      }
    }
    for (const { result, error } of turn.calls) {
      given.add(result);
      given.add(error);
    }
  }
  return found.all();
};
