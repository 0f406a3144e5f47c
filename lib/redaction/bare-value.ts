import { NAME_PART, type SecretName } from './names.ts';
import { hidden, lineEnd, matchAt, type Reading } from './text.ts';
import { AUTH_SCHEME, isSecret, looksRandom } from './values.ts';

/*
 * A value without quotes. `password: x` is a setting in YAML, a variable in JavaScript and a sentence in a manual,
 * so this goes by where the name stands, how the value is spelled and what follows it.
 */

export interface Assignment extends SecretName {
  /** With its spaces, as in `=`, ` = ` or `: `. */
  separator: string;
  /** The name's indentation if it opens its line. */
  indent?: number;
  /** The character before the name. */
  after: string;
}

/** How much of the rest of a line is read to judge a value. */
const LOOK_AHEAD = 300;

const IDENTIFIER = /^[&*!@$]{0,2}[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)#?[A-Za-z_$][\w$]*)*[?!]?$/;
const CALL_OR_INDEX =
  /^[&*!@$]?[A-Za-z_][\w$.:?>#-]*!?(?:[([](?:$|[\s'"`{[(]|.*[)\],])|<[\w[{(].*[>,])|^[(/].*[(),]|^\($/;
const KEYWORD =
  /^(?:await|new|async|function|lambda|typeof|not|yield|if|return|void|never|self|this|[A-Z]\w*(?:Str|String|Type|Array|Buffer|Like|Object|Provider)|Buffer|Callable|![A-Z][A-Za-z]+)$/;
const OBJECT_IN_CODE =
  /^(?:self|this|process|os|env|config|settings|options|opts|args|params|props|req|request|var|local)\./;
const OPERATOR_NEXT = /^ +(?:[-+*/%|&?=<>{]|\|\||&&|\?\?|[!=]==?|or|and|if|as|in|is|for|instanceof)(?: |$)/;
const PROSE =
  /\b(?:the|an?|to|of|for|is|are|was|if|or|and|in|on|with|from|not|be|this|that|it|you|when|as|by|optional|string|see)\b|[.:,;?]$|[()`]/i;
const COMMAND_NEXT =
  /^ +(?:\S*[=/\\&|;<>$]|-|(?:npm|npx|node|yarn|pnpm|python\d?|pytest|uv|make|docker|psql|pg_\w+|mysql|curl|go|cargo|java|sh|bash|git|gh|aws)\b)/;

const wordAt = (text: string, start: number, pattern: RegExp) => matchAt(pattern, text, start)?.[0] ?? '';

/** `self.password`, `newPassword` and `Credentials` name a secret that is held elsewhere. */
function namesVariable(word: string, { name, separator }: Assignment): boolean {
  if (KEYWORD.test(word) || OBJECT_IN_CODE.test(word) || name.endsWith(`.${word}`)) return true;
  if (/\.\w*(?:Key|Token|Credentials)$/.test(word)) return true;
  if (/\d\d/.test(word) || !NAME_PART.test(word)) return false;
  return (
    /[.:>]|^[A-Z_*&][A-Za-z_]+$|^[a-z]+[A-Z]\D*$/.test(word) || (separator.includes('=') && /^[a-z]*_\D*$/.test(word))
  );
}

/** The length of the value that `line` opens with, or 0 if that is code or prose. `following` is what comes after the line. */
function settingLength(line: string, following: string, assignment: Assignment): number {
  const { separator, indent, certainty } = assignment;
  const run = /^\S*/.exec(line)?.[0] ?? '';
  const word = run.replace(/,[\w-]+[=:].*$/, '').replace(/[,;:.)\]}`'"]+$/, '');
  const rest = line.slice(word.length);
  if (indent === undefined && /^https?:/.test(word)) return 0;
  if (rest.startsWith('...') || (separator === ':' && word.length < 6)) return 0;
  if (CALL_OR_INDEX.test(run) || OPERATOR_NEXT.test(rest)) return 0;
  const isIdentifier = IDENTIFIER.test(word);
  if (isIdentifier && namesVariable(word, assignment)) return 0;
  const isWords = indent !== undefined && /^ +\S/.test(rest) && certainty === 'certain' && !PROSE.test(line);
  if (isWords) return separator.includes(':') || indent <= 1 ? line.length : 0;
  const isVariable = isIdentifier && /[._]|^\D+\d$/.test(word) && !/\d\d/.test(word);
  const inCode = /^[,;)\]}]/.test(rest) || (rest === '' && /^\s*[)}\].?]/.test(following));
  if (looksRandom(word) && !(isVariable && inCode && (/[._]/.test(word) || NAME_PART.test(word)))) return word.length;
  if (!isIdentifier) {
    const isSpelledOut = /^[\p{L}\d][^()[\]{}<>'"`,;]*$/u.test(word) && !/^\d{1,3}$/.test(word);
    return isSpelledOut && (separator === '=' || !/^ +\S/.test(rest)) ? word.length : 0;
  }
  if (inCode || certainty !== 'certain') return 0;
  if (separator === '=') return isVariable && word.includes('.') ? 0 : word.length;
  if (rest !== '') return 0;
  if (separator.includes('=')) return indent !== undefined && indent <= 1 && !isVariable ? word.length : 0;
  return indent !== undefined || !/[\s(]/.test(assignment.after) || /^password$/i.test(assignment.name)
    ? word.length
    : 0;
}

/** `NAME=value` as a shell or a `.env` file has it. The file allows spaces in the value, where a shell runs a command. */
function variableLength(line: string, { indent }: Assignment): number {
  const run = /^\S*/.exec(line)?.[0] ?? '';
  if (/^[a-z_][\w.]*[([].*[)\],]$|^[a-z_][\w.]*\($|^[a-z_.]+[,)]$|^`/.test(run) || OBJECT_IN_CODE.test(run)) return 0;
  if (indent === undefined) return run.replace(/[,;)\]`'"]+$/, '').length;
  const rest = line.slice(run.length);
  return COMMAND_NEXT.test(rest) || PROSE.test(rest) || /^[$<.]/.test(run) ? run.length : line.length;
}

function valueLength(text: string, start: number, assignment: Assignment): number {
  const { name, separator, indent, after } = assignment;
  if (separator === '=' && /[?&#]/.test(after)) return wordAt(text, start, /[^\s&#"'<>`)]*/y).length;
  const ahead = text.slice(start, start + LOOK_AHEAD);
  const whole = ahead.slice(0, lineEnd(ahead, 0));
  if (separator === '=' && (after === ';' || /^[^\s;]+; ?[\w ]+=|^[^\s&]+&\w+=/.test(whole))) {
    const ended = after === ';' ? /\{[^}\n]{0,200}\}|[^;\n"']{0,200}(?=;)|[^\s;"']*/y : /[^\s;&]*/y;
    // In a .env file, both characters can be part of the value.
    if (indent === undefined || /[a-z]/.test(name)) return wordAt(text, start, ended).length;
  }
  const isHeader = /cookie$/i.test(name)
    ? /^[\w.-]+=[^\s>=]/.test(whole)
    : /^(?:Digest|OAuth|AWS4\S+) \w+=/.test(whole);
  if (isHeader) return wordAt(text, start, /[^\r\n]*/y).length;

  const line = whole.replace(/(?:\s(?:#|\/\/)|^# ).*/, '').trimEnd();
  const isVariable = separator === '=' && !/[a-z]/.test(name);
  const isFlag = name.startsWith('-') && indent !== 0;
  const length =
    isVariable || isFlag
      ? variableLength(line, assignment)
      : settingLength(line, ahead.slice(whole.length), assignment);
  // A value can be longer than what was read of it.
  return length > 0 && length >= LOOK_AHEAD - 3 ? length + wordAt(text, start + length, /\S*/y).length : length;
}

export function bareValueEdits(text: string, at: number, assignment: Assignment): Reading {
  const opening = text.slice(at, at + 40);
  const scheme =
    /^\w\S* +[^\s=|?]/.test(opening) && /auth/i.test(assignment.name) ? AUTH_SCHEME.exec(opening)?.[0] : '';
  const start = at + (scheme?.length ?? 0);
  if (text.startsWith('[redacted ', start)) return { end: at, edits: [] };
  const hasFields = /^(?:Digest|OAuth|AWS4)/.test(scheme ?? '');
  const credential = scheme && wordAt(text, start, hasFields ? /[^\r\n]*/y : /[\w.~+/:=|-]*[\w=]/y);
  // As in "Authorization: Bearer token goes here".
  if (scheme && matchAt(/(?:[a-z]{1,14} +[a-z]|(?:tokens?|auth\w*|scheme|header)\b|[^\w.~+/:=|-]|$)/y, text, start))
    return { end: at, edits: [] };
  const end = start + (credential ? credential.length : valueLength(text, start, assignment));
  return { end, edits: isSecret(text.slice(start, end), assignment) ? [hidden(start, end)] : [] };
}
