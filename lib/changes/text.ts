import { countOf, formatCost, formatDuration, formatPercent } from '../figures.ts';
import { oneLine, paint, type Screen, type Style, wrap } from '../render/screen.ts';
import type { Difference, SetComparison, SetupChanges, SetupDiff, Side } from './api.ts';
import { describeDifference, placeOf, setupPhrases } from './wording.ts';

type Line = [text: string, style?: Style];

const block = (screen: Screen, lines: Line[], indent = '') =>
  lines
    .flatMap(([text, style]) =>
      wrap(oneLine(text, 4000), screen.width - indent.length).map((line) => indent + paint(screen, style, line)),
    )
    .join('\n');

function sideLine(name: string, { sessions, failed, costPerSession, meanLatencyMs }: Side): Line {
  const figures = [
    countOf(sessions, 'session'),
    sessions > 0 && `${formatPercent(failed / sessions)} failed`,
    costPerSession !== null && `${formatCost(costPerSession)} a session`,
    meanLatencyMs !== null && `mean latency ${formatDuration(meanLatencyMs)}`,
  ];
  return [`${name}: ${figures.filter(Boolean).join(', ')}`];
}

const detailLines = ({ prompt }: SetupDiff, differences: Difference[]): Line[] => [
  ...prompt.removed.map((line): Line => [`- ${line}`, 'red']),
  ...prompt.added.map((line): Line => [`+ ${line}`, 'green']),
  ...differences.map((difference): Line => [describeDifference(difference)]),
];

export function comparisonText(found: SetComparison, screen: Screen): string {
  const lines: Line[] = [
    sideLine('A', found.a),
    sideLine('B', found.b),
    ...setupPhrases(found).map((phrase): Line => [`From A to B, ${phrase}.`, 'bold']),
    ...detailLines(found, found.differences),
    ...(found.differences.length === 0 ? [['No figure differs by more than chance would explain.'] as Line] : []),
  ];
  return `${block(screen, lines)}\n`;
}

export function changesText({ changes, more }: SetupChanges, screen: Screen): string {
  if (changes.length === 0) return 'No change of version, model, tools or prompt was found.\n';
  const blocks = changes.map((change) => {
    const queries: Line[] = [
      [`Before: ${change.a}`, 'dim'],
      [`After: ${change.b}`, 'dim'],
    ];
    const title = block(screen, [[`${placeOf(change)}, ${change.sentence}`, 'bold']]);
    return `${title}\n${block(screen, [...detailLines(change, change.differences), ...queries], '  ')}`;
  });
  return `${[...blocks, ...(more ? ['There are older changes. Add a range, such as started:<2026-01-31.'] : [])].join('\n\n')}\n`;
}
