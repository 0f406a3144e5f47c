import { excerpt } from '../text.ts';

const LONGEST = 120;

const VARYING: [RegExp, string][] = [
  [/\b[a-z][a-z\d+]*:\/\/[^\s"'`)]+/gi, '<url>'],
  [/[\w.+-]+@[\w-]+\.[\w.-]*\w/g, '<email>'],
  [/(?<![\w<])(?:[a-z]:|~|\.{1,2})?(?:[\\/][\w.@-]*\w)+/gi, '<path>'],
  [/\b[\w.-]+(?:[\\/][\w.@-]+)+\.\w+|\b[\w.-]+(?:[\\/][\w.@-]*\w){2,}/g, '<path>'],
  [/\b\d{4}-\d\d-\d\d(?:[T ][\d:.]*\dZ?)?/g, '<time>'],
  [/(?<![\w-])-?\d+(?:[.,]\d+)*(?=(?:ms|s|m|h|[kmg]i?b)?(?![\w-]))/gi, '<n>'],
  [/#?\b(?=[\w-]*\d)\w[\w-]*/g, '<id>'],
  // Matches codes such as booking references, which may consist of capital letters alone.
  [/(?<=\b(?:id|order|reservation|booking|ticket)[ :#'"]+)[A-Z]{5,}\b/g, '<id>'],
];

/** An error message without what differs from one occurrence to the next. */
export function errorSignature(message: string): string {
  const line = excerpt(message, 2 * LONGEST);
  return excerpt(
    VARYING.reduce((text, [pattern, mark]) => text.replace(pattern, mark), line),
    LONGEST,
  );
}
