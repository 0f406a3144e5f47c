export const REDACTION_KINDS = ['secrets', 'email', 'card', 'phone'] as const;
export type RedactionKind = (typeof REDACTION_KINDS)[number];

export interface Rule {
  label: string;
  /** Global. What its group `keep` matches stays; what its group `lead` matches, looking back, goes too. */
  pattern: RegExp;
  /** Matches within every match of `pattern`. It opens with a character that prose seldom has, so it is quick to rule out. */
  cue: RegExp;
  confirm?(match: string): boolean;
}

/**
 * How each opens, up to a character that prose seldom has, and how it goes on.
 * On a huge word, `x{20,}` overflows the stack and `x{20}x*` does not.
 */
const TOKEN_SHAPES: [opening: RegExp, rest: RegExp][] = [
  [/sk-/, /[\w-]{20}[\w-]*/],
  [/[sr]k_/, /(?:live|test)_\w{16}\w*/],
  [/A[KS]IA/, /[0-9A-Z]{16}/],
  [/gh[pousr]_/, /\w{30}\w*/],
  [/github_pat_/, /\w{30}\w*/],
  [/glpat-/, /[\w-]{20}[\w-]*/],
  [/xox[abposr]-/, /[\w-]{10}[\w-]*/],
  [/AI/, /za[\w-]{35}/],
  [/(?:hf|gsk|npm|lsv2_pt|lsv2_sk)_/, /[A-Za-z0-9]{30}\w*/],
  [/trk_/, /[0-9a-f]{12}_[0-9a-f]{64}/],
  [/trr_/, /[0-9a-f]{64}/],
  [/eyJ/, /[\w-]{8,400}\.eyJ[\w.-]{8}[\w.-]*/],
];

export const anyOf = (sources: string[]) => new RegExp(sources.join('|'), 'g');

/** Texts often hold JSON, where the "n" of "\n" or the digits of "\u00e9" belong to the escape. */
const WORD_START = /^|[^A-Za-z0-9]|\\[nrtbf]|\\u[0-9a-fA-F]{4}/.source;

/** Inside a longer word it means nothing, as "sk-" in "task-…". Looking back only after it is found is quicker. */
const startingWord = ({ source }: RegExp) => `${source}(?<=(?:${WORD_START})${source})`;

/** The digits after a decimal point, of which one run in ten has a valid check digit by chance. */
const NO_FRACTION = /(?<!\d\.\d{4}(?=\d))/.source;

/** Finds `opening` by its last character. */
const byLast = (opening: string) => `${opening.at(-1)}(?<=${opening})`;

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, '')].reverse().map(Number);
  const sum = digits.reduce((total, digit, i) => total + (i % 2 ? (digit * 2) % 9 || (digit && 9) : digit), 0);
  return sum % 10 === 0;
}

export const RULES: Record<RedactionKind, Rule[]> = {
  secrets: [
    {
      label: 'secret',
      pattern: anyOf(TOKEN_SHAPES.map(([opening, rest]) => startingWord(opening) + rest.source)),
      cue: anyOf(TOKEN_SHAPES.map(([opening]) => byLast(opening.source))),
      confirm: (token) => /[\dA-Z]/.test(token),
    },
    {
      label: 'secret',
      pattern:
        /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\w+/=\s:,]|\\+[nr/]|-(?!----)){0,10000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
      cue: /-----BEGIN /,
      confirm: (block) => /[\w+/]{16}/.test(block),
    },
    {
      label: 'secret',
      pattern: /(?<keep>Bearer )[\w.~+/-]{20}[\w.~+/-]*=*/g,
      cue: /Bearer /,
      confirm: (header) => /\d/.test(header),
    },
    { label: 'secret', pattern: /(?<keep>:\/\/[\w.%-]{0,64}:)(?![$<{])[^\s/"\\]{1,128}(?=@\w)/g, cue: /@/ },
    // A token in place of a user's name, and a key or signature in a query.
    {
      label: 'secret',
      pattern: /(?<keep>https?:\/\/)[\w-]{12,256}(?=@\w)/g,
      cue: /@/,
      confirm: (user) => /\d/.test(user),
    },
    {
      label: 'secret',
      pattern:
        /(?<keep>[?&;](?:key|sig|(?:X-Amz-)?[sS]ignature)=)(?=[\w%+.-]{0,40}\d)(?=[\w%+.-]{0,40}[A-Z]|[\da-f]{32})[\w%+.-]{12}[\w%+.=-]*/g,
      cue: /=(?<=key=|sig=|nature=)/,
    },
    {
      label: 'secret',
      pattern:
        /(?<keep> -(?:(?:u ?|-user[ =])(?<=\bcurl .{0,300})\\*["']?[\w.@-]{0,64}:|p(?<=\b(?:mysql\w{0,5}|mariadb) [^|;&\n]{0,200})'?|p (?<=\b(?:sshpass|docker login)(?: [^|;&\n]{0,200})? -p )'?))[^\s"'\\$<{[-][^\s"'\\]{0,200}/g,
      cue: /-(?<= -)(?:[up]|-user)/,
    },
  ],
  email: [
    {
      label: 'email',
      pattern: /@(?<=(?<lead>[\w.%+-]{1,64})@)[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,6}\.[A-Za-z]{2,24}/g,
      cue: /@/,
    },
  ],
  card: [
    {
      label: 'card',
      pattern: anyOf([
        startingWord(/[2-6]\d{3}/) + NO_FRACTION + /[ -]?(?:\d{4}[ -]?\d{4}[ -]?\d{4}|\d{6}[ -]?\d{4,5})(?!\w)/.source,
      ]),
      cue: /\d{4}/,
      confirm: passesLuhn,
    },
  ],
  phone: [
    {
      label: 'phone',
      pattern: anyOf([
        startingWord(/\+\d/) + /(?:[ .()-]{0,2}\d){7,14}(?!\w)/.source,
        startingWord(/(?:\(\d{3}\) ?|\d{3}[.-])/) + /\d{3}[.-]\d{4}(?![\w-])/.source,
      ]),
      cue: /\+\d|\d{4}/,
    },
  ],
};
