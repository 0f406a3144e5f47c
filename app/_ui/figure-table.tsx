import clsx from 'clsx';
import type { ReactNode } from 'react';

interface FigureTableProps {
  label: string;
  /** Each heading, with the classes that set its column's width and alignment. */
  headings: Record<string, string>;
  children: ReactNode;
}

export function FigureTable({ label, headings, children }: FigureTableProps) {
  return (
    <table aria-label={label} className="w-full table-fixed tabular-nums [&_td]:border-t [&_td]:py-1.5 [&_tr>*+*]:pl-3">
      <thead>
        <tr>
          {Object.entries(headings).map(([heading, className]) => (
            <th key={heading} scope="col" className={clsx('caption h-7 text-left', className)}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
