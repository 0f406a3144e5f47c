import { useTable } from '@tanstack/react-table';
import clsx from 'clsx';
import { CELL, HEADING, TABLE, WindowedBody } from '../_ui/list-table.tsx';
import { type Call, features, narrowColumns, wideColumns } from './call-columns.tsx';

interface CallTableProps {
  calls: Call[];
  narrow: boolean;
  onNearEnd: () => void;
}

export function CallTable({ calls, narrow, onNearEnd }: CallTableProps) {
  const table = useTable({ features, columns: narrow ? narrowColumns : wideColumns, data: calls });
  return (
    <table aria-label="Calls" className={TABLE}>
      <thead className="top-11 z-10 lg:sticky">
        <tr>
          {table.getFlatHeaders().map((header) => (
            <th
              key={header.id}
              scope="col"
              className={clsx(HEADING, 'text-left', header.column.columnDef.meta?.className)}
            >
              <table.FlexRender header={header} />
            </th>
          ))}
        </tr>
      </thead>
      <WindowedBody rows={table.getRowModel().rows} height={narrow ? 72 : 48} onNearEnd={onNearEnd}>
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
