import { useMemo, useState } from 'react';
import { foldLoops, type Loop, shownEntry, type TurnRow } from './loops.ts';
import type { TurnEntry } from './recording.ts';
import { type EmptyRun, isRun, type Stop, withRuns } from './stops.ts';

export type Row = TurnRow | EmptyRun;

export interface TurnRows {
  rows: Row[];
  /** The position of the row that holds the current stop. */
  currentRow: number;
  entryOf: (row: TurnRow) => TurnEntry;
  /** The stop that a row shows. */
  stopOf: (row: Row) => Stop;
  toggleLoop: (loop: Loop) => void;
}

/** The rows of the Turns pane and the transcript, which fold the same loops. */
export function useTurnRows(entries: TurnEntry[], emptyRuns: EmptyRun[], stop: Stop | undefined): TurnRows {
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const rows = useMemo(
    () => withRuns(foldLoops(entries, opened), emptyRuns, ({ key }) => key),
    [entries, emptyRuns, opened],
  );
  const turn = stop && !isRun(stop) ? stop : undefined;
  const entryOf = (row: TurnRow) => shownEntry(row, turn);
  return {
    rows,
    currentRow: rows.findLastIndex((row) => (isRun(row) ? row === stop : turn && row.key <= turn.index)),
    entryOf,
    stopOf: (row) => (isRun(row) ? row : (entries[entryOf(row).index - 1] ?? row.entry)),
    toggleLoop: ({ first, folded }) =>
      setOpened(new Set(folded ? [...opened, first] : [...opened].filter((other) => other !== first))),
  };
}
