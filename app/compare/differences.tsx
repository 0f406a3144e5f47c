import type { Difference } from '../../lib/changes/api.ts';
import { figuresOf, nameOf, termOf } from '../../lib/changes/wording.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { type Column, DataTable } from '../_ui/data-table.tsx';
import { SessionsLink } from '../_ui/links.tsx';

const formatP = (pValue: number) => (pValue < 0.0001 ? '< 0.0001' : pValue.toFixed(4));

export function Differences({
  differences,
  queries,
}: {
  differences: Difference[];
  queries: { a: string; b: string };
}) {
  const sideColumn = (side: 'a' | 'b', place: 0 | 1): Column<Difference> => ({
    id: side,
    header: side.toUpperCase(),
    numeric: true,
    className: 'w-20 sm:w-28',
    cell: (difference) => (
      <SessionsLink q={narrowQuery(queries[side], termOf(difference))}>{figuresOf(difference)[place]}</SessionsLink>
    ),
  });
  const columns: Column<Difference>[] = [
    {
      id: 'what',
      header: 'Figure',
      namesRow: true,
      cell: (difference) =>
        difference.kind === 'tool' ? (
          `Sessions that call ${nameOf(difference)}`
        ) : (
          <span className="block first-letter:uppercase">{nameOf(difference)}</span>
        ),
    },
    sideColumn('a', 0),
    sideColumn('b', 1),
    {
      id: 'p',
      header: 'p-value',
      numeric: true,
      hideBelow: 'sm',
      className: 'w-24 text-muted',
      cell: ({ pValue }) => formatP(pValue),
    },
  ];
  return (
    <DataTable label="Differences" columns={columns} rows={differences} rowId={({ kind, key }) => `${kind} ${key}`} />
  );
}
