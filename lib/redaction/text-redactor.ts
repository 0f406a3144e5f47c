import { commonPrefixLength } from '../text.ts';
import { markOf } from './mark.ts';
import { mentionsSecret, type NameScanState, scanNamedValues } from './named-values.ts';
import { anyOf, type RedactionKind, RULES, type Rule } from './rules.ts';
import { hidden, matchAt } from './text.ts';
import { runStart, type Step, settledLength, Trail } from './trail.ts';

/** No rule needs more than this to recognise a match, so a prefix without any is skipped up to here. */
export const LOOK_BEHIND = 512;
/** One replacement can change how the text around it reads, so a text is redacted until it stays the same. */
const MAX_PASSES = 4;

/** Texts often hold JSON, where the "n" of "\n" or the digits of "\u00e9" belong to the escape. */
const ESCAPE_REST = /^(?:[nrtbf]|u[0-9a-fA-F]{4})/;

/** A bare number in JSON must become a string or stay a number, or the text around it would no longer parse. */
function numberMark(text: string, start: number, end: number, label: string): string {
  if (!/^(?:\s|\\+n)*[,\]}]/.test(text.slice(end, end + 80))) return markOf(label);
  const before = text.slice(Math.max(0, start - 80), start);
  // A quote has 0, 1, 3, 7… backslashes before it. Any others end the key.
  const length = /\w(\\*"):\s*$/.exec(before)?.[1]?.length ?? 0;
  const quote = '"'.padStart(length & -length, '\\');
  if (length > 0) return quote + markOf(label) + quote;
  return /(?:[[,]|":)(?:\s|\\+n)*-?$/.test(before) ? '0' : markOf(label);
}

const occursFrom = (pattern: RegExp, text: string, from: number) => matchAt(pattern, text, from) !== null;

/** A step's state is where the latest replacement ends, and its reach is where the latest match does. */
function scanForRule(text: string, trail: Trail<number>, { label, pattern, cue, confirm }: Rule): void {
  const from = Math.max(trail.searchFrom, trail.resumed?.reach ?? 0);
  if (!occursFrom(cue, text, from)) return;
  let replacedTo = trail.resumed?.state ?? 0;
  for (let match = matchAt(pattern, text, from); match; match = pattern.exec(text)) {
    const start = Math.max(replacedTo, match.index - (match.groups?.lead?.length ?? 0));
    const end = pattern.lastIndex;
    const found = text.slice(start, end);
    if (confirm && !confirm(found)) {
      trail.add(match.index, [], end, replacedTo);
      continue;
    }
    const kept = match.groups?.keep ?? (text[start - 1] === '\\' ? (ESCAPE_REST.exec(found)?.[0] ?? '') : '');
    const mark = /^\d+$/.test(found) ? numberMark(text, start, end, label) : markOf(label);
    replacedTo = end;
    trail.add(match.index, [hidden(start, end, kept + mark)], end, replacedTo);
  }
}

/** One scan of a text, which may be the result of the scans before it. */
interface Scanned<State> {
  text: string;
  steps: Step<State>[];
}

interface Pass {
  names?: Scanned<NameScanState>;
  rules: Scanned<number>[];
}

export interface RedactedText {
  sent: string;
  text: string;
  /** None if the text has no secret's name, and nothing that a rule matches. */
  passes: Pass[];
}

/** Runs scans, each from where its text parts from the one that it had before. */
class Resumer {
  /** Most scans change nothing, so the next one compares the same two texts. */
  private compared = { before: '', text: '', settled: 0 };

  scan<State>(text: string, before: Scanned<State> | undefined, run: (trail: Trail<State>) => void) {
    const trail = before ? new Trail(before.steps, this.settled(before.text, text)) : new Trail<State>();
    run(trail);
    return { scanned: { text, steps: trail.steps }, result: trail.applyTo(text) };
  }

  private settled(before: string, text: string): number {
    if (before !== this.compared.before || text !== this.compared.text)
      this.compared = { before, text, settled: settledLength(text, commonPrefixLength(before, text)) };
    return this.compared.settled;
  }
}

/** Redacts single texts. It keeps nothing of them. */
export class TextRedactor {
  private readonly rules: Rule[];
  private readonly anyCue: RegExp;
  private readonly anyRule: RegExp;
  private readonly secrets: boolean;

  constructor(kinds: readonly RedactionKind[]) {
    this.rules = kinds.flatMap((kind) => RULES[kind]);
    this.secrets = kinds.includes('secrets');
    this.anyCue = anyOf(this.rules.map(({ cue }) => cue.source));
    this.anyRule = anyOf(this.rules.map(({ pattern }) => pattern.source.replace(/\?<\w+>/, '?:')));
  }

  /** `earlier` saves reading again what the two texts open with. The result is the same without it. */
  redact(sent: string, earlier?: RedactedText): RedactedText {
    if (earlier?.sent === sent) return earlier;
    const shared = earlier ? commonPrefixLength(earlier.sent, sent) : 0;
    const useful = shared > 0 ? earlier : undefined;
    if (useful?.passes.length && shared > LOOK_BEHIND) return this.scan(sent, useful.passes);
    const plain = useful?.passes.length === 0 ? useful : undefined;
    if (!this.mayHoldSecret(sent, plain ? shared : 0)) return { sent, text: sent, passes: [] };
    const blank = plain && { text: plain.sent, steps: [] };
    return this.scan(sent, blank ? [{ names: blank, rules: this.rules.map(() => blank) }] : []);
  }

  /** The first `plainLength` characters are known to open a text that is not. */
  private mayHoldSecret(text: string, plainLength: number): boolean {
    if (this.secrets && mentionsSecret(text, runStart(text, plainLength))) return true;
    const from = Math.max(0, plainLength - LOOK_BEHIND);
    return occursFrom(this.anyCue, text, from) && occursFrom(this.anyRule, text, from);
  }

  private scan(sent: string, earlier: Pass[]): RedactedText {
    const resumer = new Resumer();
    const passes: Pass[] = [];
    let text = sent;
    const apply = <State>(before: Scanned<State> | undefined, run: (trail: Trail<State>) => void) => {
      const { scanned, result } = resumer.scan(text, before, run);
      text = result;
      return scanned;
    };
    for (let opening: string | undefined; text !== opening && passes.length < MAX_PASSES; ) {
      opening = text;
      const before = earlier[passes.length] ?? earlier.at(-1);
      passes.push({
        names: this.secrets ? apply(before?.names, (trail) => scanNamedValues(text, trail)) : undefined,
        rules: this.rules.map((rule, i) => apply(before?.rules[i], (trail) => scanForRule(text, trail, rule))),
      });
    }
    const foundAny = passes.some(({ names, rules }) => names?.steps.length || rules.some(({ steps }) => steps.length));
    return { sent, text, passes: foundAny ? passes : [] };
  }
}
