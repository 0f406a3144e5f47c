import clsx from 'clsx';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { useWindowRows } from '../_lib/use-window-rows.ts';

/* The parts of a table whose rows each lead somewhere. */

export const TABLE = 'w-full table-fixed border-separate border-spacing-0';
export const CELL = 'truncate border-b px-2 first:pl-4 last:pr-4';
export const HEADING = `${CELL} caption h-9 bg-surface`;

/** A click anywhere in a row follows its link, unless it ends a selection of text. */
function openRowLink({ target, currentTarget, metaKey, ctrlKey }: MouseEvent): void {
  const link = currentTarget.querySelector('a');
  if (!link || (target instanceof Node && link.contains(target)) || window.getSelection()?.toString()) return;
  if (metaKey || ctrlKey) window.open(link.href);
  else link.click();
}

export function LinkRow({ className, ...rest }: ComponentProps<'tr'>) {
  return (
    <tr
      onClick={openRowLink}
      className={clsx('cursor-pointer focus-within:bg-page hover:bg-page', className)}
      {...rest}
    />
  );
}

interface WindowedBodyProps<Row> {
  rows: Row[];
  height: number;
  onNearEnd: () => void;
  /** A row's cells. */
  children: (row: Row) => ReactNode;
}

/** Draws only the rows that are near the window. */
export function WindowedBody<Row extends { id: string }>({
  rows,
  height,
  onNearEnd,
  children,
}: WindowedBodyProps<Row>) {
  const { visible, above, below } = useWindowRows(rows, height, onNearEnd);
  return (
    <tbody>
      {above > 0 && <tr style={{ height: above }} />}
      {visible.map((row) => (
        <LinkRow key={row.id} style={{ height }}>
          {children(row)}
        </LinkRow>
      ))}
      {below > 0 && <tr style={{ height: below }} />}
    </tbody>
  );
}
