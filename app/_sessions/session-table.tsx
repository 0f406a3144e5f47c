import { functionalUpdate, useTable } from '@tanstack/react-table';
import clsx from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useMemo } from 'react';
import type { Summary } from '../../lib/api/session.ts';
import { CELL, HEADING, TABLE, WindowedBody } from '../_ui/list-table.tsx';
import { columns, features } from './columns.tsx';

const ROW_HEIGHT = 48;
const ARIA_SORT = { asc: 'ascending', desc: 'descending' } as const;

export interface SessionRowsProps {
  sessions: Summary[];
  sort: string;
  onSort: (sort: string) => void;
  onNearEnd: () => void;
}

export function SessionTable({ sessions, sort, onSort, onNearEnd }: SessionRowsProps) {
  const sorting = useMemo(() => [{ id: sort.replace(/^-/, ''), desc: sort.startsWith('-') }], [sort]);
  const table = useTable({
    features,
    columns,
    data: sessions,
    getRowId: (session) => session.id,
    state: { sorting },
    manualSorting: true,
    sortDescFirst: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      if (next) onSort(next.desc ? `-${next.id}` : next.id);
    },
  });

  return (
    <table aria-label="Sessions" className={TABLE}>
      <thead className="sticky top-11 z-10">
        <tr>
          {table.getFlatHeaders().map((header) => {
            const { column } = header;
            const direction = column.getIsSorted();
            const Arrow = direction === 'asc' ? ArrowUp : ArrowDown;
            const label = <table.FlexRender header={header} />;
            return (
              <th
                key={header.id}
                scope="col"
                aria-sort={direction ? ARIA_SORT[direction] : undefined}
                className={clsx(HEADING, 'text-left', column.columnDef.meta?.className)}
              >
                {column.getCanSort() ? (
                  <button
                    type="button"
                    onClick={column.getToggleSortingHandler()}
                    className={clsx(
                      'group inline-flex h-7 items-center gap-1 rounded-sm hover:text-ink in-[.text-right]:flex-row-reverse',
                      direction && 'text-ink',
                    )}
                  >
                    {label}
                    <Arrow size={12} className={clsx(!direction && 'opacity-0 group-hover:opacity-50')} />
                  </button>
                ) : (
                  label
                )}
              </th>
            );
          })}
        </tr>
      </thead>
      <WindowedBody rows={table.getRowModel().rows} height={ROW_HEIGHT} onNearEnd={onNearEnd}>
        {(row) =>
          row.getAllCells().map((cell) => (
            <td key={cell.id} className={clsx(CELL, cell.column.columnDef.meta?.className)}>
              <table.FlexRender cell={cell} />
            </td>
          ))
        }
      </WindowedBody>
    </table>
  );
}
