import type { SessionDetail, Turn } from '../api/session.ts';
import { bothEnds } from '../error-text.ts';
import { clip } from '../text.ts';
import { oneLine, paint, printable, type Screen, type Style, wrap } from './screen.ts';
import {
  feedbackLine,
  findingLine,
  foldRepeats,
  type Section,
  type Stretch,
  sessionFacts,
  stretchFigures,
  stretchTitle,
  turnSections,
} from './transcript.ts';

const LABEL_WIDTH = 12;
/** How much of a text a whole session shows. */
const PREVIEW = {
  data: { lines: 8, length: 600 },
  error: { lines: 20, length: 2000 },
  prose: { lines: 60, length: 4000 },
};

function indented(screen: Screen, indent: number, text: string, style?: Style): string[] {
  return wrap(text, screen.width - indent).map((line) => line && ' '.repeat(indent) + paint(screen, style, line));
}

/** An error keeps its end too, where a traceback names the cause. */
function previewText(text: string, kind: Section['kind']): string {
  const { lines, length } = PREVIEW[kind];
  if (kind !== 'error') return clip(text, length).split('\n', lines).join('\n');
  const all = bothEnds(text, length).split('\n');
  return (all.length > lines ? [...all.slice(0, lines / 2), '…', ...all.slice(-lines / 2)] : all).join('\n');
}

function sectionLines({ label, body = '', kind }: Section, screen: Screen, previewOf?: number): string[] {
  const text = body.trimEnd();
  const shown = previewOf === undefined ? text : previewText(text, kind);
  return [
    ...indented(screen, 2, label, kind === 'error' ? 'red' : 'dim'),
    ...(shown ? indented(screen, 4, printable(shown), kind === 'error' ? 'red' : undefined) : []),
    ...(shown === text ? [] : indented(screen, 4, `… --turn ${previewOf} shows the rest`, 'dim')),
  ];
}

function stretchLines(stretch: Stretch, topAgent: string | null, screen: Screen, whole: boolean): string[] {
  const [turn] = stretch;
  const figures = stretchFigures(stretch, topAgent, oneLine);
  return [
    ...wrap(paint(screen, 'bold', stretchTitle(stretch)) + (figures && `  ${figures}`), screen.width),
    ...turnSections(turn, oneLine).flatMap((part) => sectionLines(part, screen, whole ? undefined : turn.index)),
  ];
}

function factLines(label: string, text: string, screen: Screen, style?: Style): string[] {
  const [first = '', ...rest] = indented(screen, LABEL_WIDTH, text, style);
  return [paint(screen, 'dim', label.padEnd(LABEL_WIDTH)) + first.slice(LABEL_WIDTH), ...rest];
}

const asText = (lines: string[]) => `${lines.join('\n')}\n`;

/** A session for a terminal, with repeats folded and long texts cut. */
export function sessionAsText(detail: SessionDetail, screen: Screen): string {
  const { session, findings, feedback, turns } = detail;
  return asText([
    ...factLines('Session', oneLine(session.id, 1024), screen, 'bold'),
    ...sessionFacts(detail, oneLine).flatMap(([label, text]) =>
      factLines(label, text, screen, label === 'Problem' ? 'red' : undefined),
    ),
    ...findings.flatMap((finding) => factLines('Finding', findingLine(finding, oneLine), screen, 'yellow')),
    ...feedback.flatMap((item) => factLines('Feedback', feedbackLine(item, oneLine), screen)),
    ...foldRepeats(turns).flatMap((stretch) => ['', ...stretchLines(stretch, session.agent, screen, false)]),
  ]);
}

/** One turn, with nothing cut. */
export const turnAsText = (turn: Turn, screen: Screen) => asText(stretchLines([turn], null, screen, true));
