import { Table2 } from 'lucide-react';
import { parseAsArrayOf, parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { IconButton } from '../_ui/button.tsx';
import { Chart } from './chart.tsx';
import { ChartTable } from './chart-table.tsx';
import { Legend } from './legend.tsx';
import { Panel } from './panel.tsx';
import type { ChartData } from './series.ts';

const TABLES = parseAsArrayOf(parseAsString).withDefault([]);

interface ChartPanelProps {
  /** Names the chart in the address while it is shown as a table. */
  id: string;
  title: string;
  hint: string;
  /** Said under the legend, where the chart needs explaining. */
  note?: string;
  /** What the columns are. */
  axis: string;
  data: ChartData;
  /** Said in place of a chart with no series. */
  empty: string;
  /** Further legend entries. */
  children?: ReactNode;
}

/** A chart with its title and legend, and a switch that shows it as a table. */
export function ChartPanel({ id, title, hint, note, axis, data, empty, children }: ChartPanelProps) {
  const [tables, setTables] = useQueryState('table', TABLES);
  const asTable = tables.includes(id);
  const toggle = () => setTables(asTable ? tables.filter((other) => other !== id) : [...tables, id]);
  const drawn = data.series.length > 0;
  const View = asTable ? ChartTable : Chart;
  return (
    <Panel
      title={title}
      hint={hint}
      action={
        drawn && (
          <IconButton
            icon={Table2}
            label="Show as a table"
            aria-pressed={asTable}
            onClick={toggle}
            className="-mr-1.5"
          />
        )
      }
    >
      <div className="h-52">
        {drawn ? (
          <View name={title} axis={axis} data={data} />
        ) : (
          <p className="flex h-full items-center justify-center px-6 text-center text-muted">{empty}</p>
        )}
      </div>
      <Legend data={data}>{children}</Legend>
      {note && <p className="verbatim mt-1 text-muted text-xs">{note}</p>}
    </Panel>
  );
}
