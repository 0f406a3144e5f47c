import { distinct } from '../collections.ts';
import { displayText } from '../json/values.ts';
import { payloadOf } from '../model/context.ts';
import type { Message } from '../model/messages.ts';
import type { SessionTurn } from '../model/session.ts';
import { clip } from '../text.ts';
import { MAX_TEXT_READ } from './rule.ts';

/* The figures, dates and names that a reply states, and whether the agent had been told them. */

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const MONTH = `(?:${MONTHS.join('|')})`;
const SPELT = new Map(
  Object.entries({
    seven: 7,
    ten: 10,
    twelve: 12,
    fourteen: 14,
    fifteen: 15,
    twenty: 20,
    thirty: 30,
    forty: 40,
    fifty: 50,
    sixty: 60,
    ninety: 90,
  }),
);
const UNIT = '(?= ?%|[ -](?:(?:business|working) )?(?:minute|hour|day|week|month|year|percent|dollar|euro)s?\\b)';

const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
/** Alone, one digit is too often a count that the agent made itself. */
const SMALL_AMOUNT = new RegExp(
  `(?<=[$€£])\\d(?![\\d.,]*\\d)|(?<![\\d.,])\\b(?:\\d|${[...SPELT.keys()].join('|')})${UNIT}`,
  'g',
);
const DATE = new RegExp(
  `\\b(?:${MONTH} \\d\\d?|\\d\\d? ${MONTH}|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)(?!\\d)`,
  'g',
);
const ISO_DATE = /\d{4}-(\d\d)-(\d\d)/g;
const WORD = '[A-Z][a-z]+(?:[A-Z][a-z]+)?';
/** Capitalised words in the middle of a sentence, after a title, or as the subject of one. */
const NAME = new RegExp(
  `(?<=[a-z,] )${WORD}(?: ${WORD})+|(?<=\\b(?:Dr|Mr|Mrs|Ms|Prof)\\.? )${WORD}|\\b(?!(?:The|Your|Our|This|That) )${WORD} ${WORD}(?= (?:will|has|can|from) )`,
  'g',
);
const CODE = /```.*?(?:```|$)|Traceback \(most recent call last\).*/gs;
/** "1." and "Step 2" count items, and state nothing. */
const NUMBERING = /^[ \t#*>-]{0,20}\d+[.)]|\b(?:step|option|item|no\.) ?\d+/gim;
const MAX_SOURCE_LENGTH = 2_000_000;
const MAX_FRACTIONS = 300;
const MAX_FACTS = 30;

const amountOf = (numeral: string) => Number(numeral.replaceAll(',', ''));

/** All that the agent has been told so far. */
export class Sources {
  private readonly numbers = new Set<number>();
  private readonly fractions: number[] = [];
  /** Month and day. */
  private readonly dates = new Set<string>();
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
    for (const [, month, day] of text.matchAll(ISO_DATE)) this.dates.add(`${Number(month)} ${Number(day)}`);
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

  private hasWord(word: string): boolean {
    for (const text of this.unsplit.splice(0))
      for (const known of text.toLowerCase().match(/[a-z]{2,}/g) ?? []) this.words.add(known);
    return this.words.has(word.toLowerCase());
  }

  private hasNumber(numeral: string): boolean {
    const amount = SPELT.get(numeral) ?? amountOf(numeral);
    return this.numbers.has(amount) || this.isSumOrDifference(amount) || (SPELT.has(numeral) && this.hasWord(numeral));
  }

  private hasDate(date: string): boolean {
    const [name = ''] = /[A-Z]\w+/.exec(date) ?? [];
    const day = Number(/\d+/.exec(date)?.[0]);
    const isNamed = this.hasWord(name) || this.hasWord(name.slice(0, 3));
    // A weekday can be worked out from any date.
    if (Number.isNaN(day)) return isNamed || this.dates.size > 0;
    return this.dates.has(`${MONTHS.indexOf(name) + 1} ${day}`) || (isNamed && this.numbers.has(day));
  }

  /** What a reply states that is in none of the sources. */
  missingFrom(reply: string): string[] {
    const prose = clip(reply, MAX_TEXT_READ).replace(CODE, ' ').replace(NUMBERING, ' ');
    const found = (pattern: RegExp) => distinct(prose.match(pattern) ?? []).slice(0, MAX_FACTS);
    const figures = [...found(NUMBER).filter((numeral) => numeral.length > 1), ...found(SMALL_AMOUNT)];
    return [
      ...found(DATE).filter((date) => !this.hasDate(date)),
      ...figures.filter((numeral) => !this.hasNumber(numeral)),
      ...found(NAME).filter((name) => !name.split(' ').some((word) => this.hasWord(word))),
    ];
  }
}
