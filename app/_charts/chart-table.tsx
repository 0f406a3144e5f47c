import Link from 'next/link';
import { type Column, DataTable } from '../_ui/data-table.tsx';
import { type ChartData, formatMark, type Mark } from './series.ts';

function MarkCell({ data, mark }: { data: ChartData; mark: Mark | null | undefined }) {
  if (!mark) return <span className="text-muted">–</span>;
  if (mark.href === null) return formatMark(data, mark);
  return (
    <Link href={mark.href} prefetch={false} className="block rounded py-1 text-accent hover:underline touch:py-3.5">
      {formatMark(data, mark)}
    </Link>
  );
}

/** A chart's marks as rows of links, for fingers and screen readers. */
export function ChartTable({ name, axis, data }: { name: string; axis: string; data: ChartData }) {
  const rows = data.columns
    .map((column, position) => ({ ...column, position }))
    .filter(({ position }) => data.series.some(({ marks }) => marks[position]));
  const columns: Column<(typeof rows)[number]>[] = [
    {
      id: 'axis',
      header: axis,
      namesRow: true,
      className: 'text-muted',
      cell: ({ title, label }) => <span title={title}>{label}</span>,
    },
    ...data.series.map(({ key, label, marks }) => ({
      id: `series ${key}`,
      header: <span title={label}>{label}</span>,
      numeric: true,
      className: 'max-w-36',
      cell: ({ position }: { position: number }) => <MarkCell data={data} mark={marks[position]} />,
    })),
  ];
  return (
    <div className="h-full overflow-auto">
      <DataTable
        label={name}
        columns={columns}
        rows={rows}
        rowId={({ key }) => key}
        sticky="box"
        fitsContent
        className="w-full whitespace-nowrap text-xs"
        rowClassName={() => '*:py-1!'}
      />
    </div>
  );
}
