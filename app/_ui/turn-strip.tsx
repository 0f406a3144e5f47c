import { countOf, formatCount } from '../_lib/format.ts';

export const TURN_COLOURS = {
  tool: 'var(--color-neutral-mark)',
  reply: 'var(--color-accent-mark)',
  other: 'var(--color-line-strong)',
  finding: 'var(--color-warn-mark)',
  error: 'var(--color-bad-mark)',
};

const LETTERS = { o: 'other', t: 'tool', r: 'reply', f: 'finding', e: 'error' } as const;
const WIDTH = 120;
const HEIGHT = 12;
const WIDEST_CELL = 7;

/** A session at a glance: a cell for each letter of its `strip`, then the number of turns. */
export function TurnStrip({ strip, turnCount }: { strip: string; turnCount: number }) {
  const step = Math.min(WIDEST_CELL, Math.floor(WIDTH / strip.length));
  const width = step - Math.floor(step / 3);
  const pathOf = (letter: string) =>
    [...strip]
      .map((cell, position) => (cell === letter ? `M${position * step} 0h${width}v${HEIGHT}h${-width}z` : ''))
      .join('');
  return (
    <span
      className="flex min-w-0 items-center gap-2"
      title={`${countOf(turnCount, 'turn')}. Grey: tool call. Blue: reply. Amber: finding. Red: error.`}
    >
      <span className="min-w-6 shrink-0 text-right tabular-nums">{formatCount(turnCount)}</span>
      <svg
        aria-hidden="true"
        width={WIDTH}
        height={HEIGHT}
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        className="min-w-0"
      >
        {Object.entries(LETTERS).map(([letter, kind]) => (
          <path key={letter} d={pathOf(letter)} fill={TURN_COLOURS[kind]} />
        ))}
      </svg>
    </span>
  );
}
