import { DataTable } from '../_ui/data-table.tsx';
import { COLUMNS } from './columns.tsx';
import type { ListRow } from './steady-rows.ts';

const ROW_HEIGHT = 48;

export interface SessionRowsProps {
  rows: ListRow[];
  sort: string;
  onSort: (sort: string) => void;
  onNearEnd: () => void;
}

export function SessionTable({ onNearEnd, ...list }: SessionRowsProps) {
  return (
    <DataTable
      label="Sessions"
      look="list"
      sticky="page"
      linksRows
      columns={COLUMNS}
      rowId={({ session }) => session.id}
      rowClassName={({ gone }) => gone && 'cursor-default! bg-page'}
      windowed={{ rowHeight: ROW_HEIGHT, onNearEnd }}
      {...list}
    />
  );
}
