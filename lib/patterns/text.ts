import { formatCount } from '../figures.ts';
import { oneLine, paint, type Screen, type Style, wrap } from '../render/screen.ts';
import type { Patterns, Review } from './api.ts';
import { headlineOf, liftText, reviewBasis, whyNoPatterns } from './wording.ts';

const SHOWN_IDS = 3;
const INDENT = '    ';

type Line = [text: string, style?: Style];

function entry(screen: Screen, index: number, lines: Line[]): string {
  const wrapped = lines.flatMap(([text, style]) =>
    text ? wrap(oneLine(text, 4000), screen.width - INDENT.length).map((line) => paint(screen, style, line)) : [],
  );
  return `${`${index + 1}.`.padEnd(INDENT.length)}${wrapped.join(`\n${INDENT}`)}`;
}

function sessionsLine(ids: string[], total: number): Line {
  const more = total > SHOWN_IDS ? ` and ${formatCount(total - SHOWN_IDS)} more` : '';
  return [`Sessions: ${ids.slice(0, SHOWN_IDS).join(', ')}${more}`, 'dim'];
}

export function patternsText(found: Patterns, screen: Screen): string {
  const entries = found.patterns.map(({ sentence, lift, also, examples, affected, query }, index) => {
    const ids = examples.map(({ id }) => id);
    return entry(screen, index, [
      [sentence, 'bold'],
      [`Lift: ${liftText(lift)}`],
      [also.length > 0 ? `Also: ${also.map(({ label }) => label).join('; ')}` : ''],
      sessionsLine(ids, affected),
      [query ? `Query: ${query}` : '', 'dim'],
    ]);
  });
  return `${[headlineOf(found), ...(entries.length > 0 ? entries : [whyNoPatterns(found)])].join('\n\n')}\n`;
}

export function reviewText(review: Review, screen: Screen): string {
  const entries = review.patterns.map(({ title, explanation, suggestion, sessionIds }, index) =>
    entry(screen, index, [
      [title, 'bold'],
      [explanation],
      [suggestion && `Try: ${suggestion}`],
      sessionsLine(sessionIds, sessionIds.length),
    ]),
  );
  const basis = [reviewBasis(review), ...review.notices].map((line) => oneLine(line)).join('\n');
  return `${[basis, ...entries].join('\n\n')}\n`;
}
