import { memo, useLayoutEffect, useRef, useState } from 'react';
import { TURN_COLOURS } from '../_ui/turn-strip.tsx';
import { isProblem, type TurnEntry, type TurnKind } from './recording.ts';
import { isRun, type Stop } from './stops.ts';
import type { Timeline } from './timeline.ts';

const CELL_HEIGHT = 16;
const CONTEXT_HEIGHT = 28;
const GAP = 2;
/** Among thousands of turns an error must still show. */
const THINNEST_MARK = 2;
/** Later kinds are painted over earlier ones. */
const PAINT_ORDER: TurnKind[] = ['other', 'tool', 'reply', 'finding', 'error'];

function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

type Mark = Pick<TurnEntry, 'kind' | 'depth' | 'context'>;

const markOf = (stop: Stop): Mark =>
  isRun(stop) ? { kind: stop.error === null ? 'other' : 'error', depth: 0, context: null } : stop;

/** One path for each kind of turn, so that the cost of drawing hardly grows with the session. */
function tracePaths(entries: Mark[], { cells, foldWidth }: Timeline, fullWidth: number) {
  const peak = entries.reduce((most, entry) => Math.max(most, entry.context?.size ?? 0), 0);
  const top = peak > 0 ? CONTEXT_HEIGHT : 0;
  const paths = { other: '', tool: '', reply: '', finding: '', error: '', marks: '', folds: '' };
  const points: string[] = [];
  let contextStart = 0;

  for (const [position, cell] of cells.entries()) {
    const entry = entries[position];
    if (!entry) break;
    const x = cell.start * fullWidth;
    const room = cell.width * fullWidth;
    const gap = room > GAP * 2.5 ? GAP : 0;
    const width = Math.max(room - gap, isProblem(entry) ? THINNEST_MARK : 0);
    // A sub-agent's cells are shorter.
    const height = entry.depth > 0 ? CELL_HEIGHT * 0.6 : CELL_HEIGHT;
    const bottom = top + CELL_HEIGHT;
    paths[entry.kind] += `M${x + gap / 2} ${bottom}h${width}v${-height}h${-width}z`;
    // Errors and findings differ from other turns in shape too.
    if (isProblem(entry) && width >= 8)
      paths.marks += `M${x + room / 2} ${bottom - height * 0.75}v${height * 0.25}m0 ${height * 0.25}v0`;
    if (cell.idleMs > 0) paths.folds += `M${x - (foldWidth * fullWidth) / 2} ${top}v${CELL_HEIGHT}`;
    if (entry.context) {
      const y = 1 + (1 - entry.context.size / peak) * (CONTEXT_HEIGHT - 6);
      if (points.length === 0) contextStart = x + gap / 2;
      points.push(`${x + gap / 2} ${y}H${x + room - gap / 2}`);
    }
  }
  const line = points.length > 0 ? `M${points.join('L')}` : '';
  return { ...paths, line, area: line && `${line}V${top - 3}H${contextStart}z`, height: top + CELL_HEIGHT };
}

export const ScrubberTrack = memo(function ScrubberTrack(props: { stops: Stop[]; timeline: Timeline }) {
  const [ref, width] = useWidth();
  const paths = tracePaths(props.stops.map(markOf), props.timeline, width);
  return (
    <div ref={ref}>
      <svg aria-hidden="true" width="100%" height={paths.height} fill="none">
        <path d={paths.area} className="fill-accent-tint/60" />
        <path d={paths.line} strokeWidth={1.5} strokeLinejoin="round" className="stroke-accent" />
        {PAINT_ORDER.map((kind) => (
          <path key={kind} d={paths[kind]} fill={TURN_COLOURS[kind]} />
        ))}
        <path d={paths.marks} strokeWidth={2} strokeLinecap="round" className="stroke-surface" />
        <path d={paths.folds} strokeWidth={1.5} strokeDasharray="2 2.5" className="stroke-muted" />
      </svg>
    </div>
  );
});
