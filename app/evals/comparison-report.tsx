import { useQuery } from '@tanstack/react-query';
import { Equal, Info, TrendingDown, TrendingUp } from 'lucide-react';
import type { Comparison } from '../../lib/evals/api.ts';
import { caveatsOf, figuresOf } from '../../lib/evals/figures.ts';
import { Panel } from '../_charts/panel.tsx';
import { type Column, DataTable } from '../_ui/data-table.tsx';
import { Callout, Failure, Loading, Message } from '../_ui/message.tsx';
import { Curves } from './curves.tsx';
import { TrialGrid } from './trial-grid.tsx';
import { comparisonQuery } from './view.ts';

const VERDICT_STYLES = {
  better: { tone: 'good', icon: TrendingUp },
  worse: { tone: 'bad', icon: TrendingDown },
  noise: { tone: 'accent', icon: Equal },
} as const;

function FigurePairs({ comparison: { experiment, other } }: { comparison: Comparison }) {
  const others = figuresOf(other);
  const rows = figuresOf(experiment).map((own, n) => ({ own, other: others[n] }));
  type Row = (typeof rows)[number];
  const side = (id: keyof Row, header: string): Column<Row> => ({
    id,
    header,
    cell: (row) => (
      <>
        <span className="block font-semibold tabular-nums xl:inline-block xl:min-w-15">{row[id]?.value}</span>{' '}
        <span className="block text-muted text-xs xl:inline">{row[id]?.detail}</span>
      </>
    ),
  });
  const columns: Column<Row>[] = [
    { id: 'figure', header: 'Figure', className: 'w-[27%] xl:w-40', namesRow: true, cell: ({ own }) => own.label },
    side('own', experiment.name),
    side('other', other.name),
  ];
  return (
    <Panel title="On the shared tasks">
      <DataTable label="Figures on the shared tasks" columns={columns} rows={rows} rowId={({ own }) => own.label} />
    </Panel>
  );
}

export function ComparisonReport({ name, against }: { name: string; against: string }) {
  const { data, error, refetch } = useQuery(comparisonQuery(name, against));
  if (error) return <Failure title="The comparison could not be loaded" error={error} retry={refetch} />;
  if (!data) return <Loading>Comparing…</Loading>;
  const { experiment, other, verdict, summary, byTask } = data;
  if (verdict === 'no_shared_tasks') return <Message title="Nothing to compare">{summary}</Message>;
  const caveats = caveatsOf(data).join(' ');
  return (
    <>
      <Callout {...VERDICT_STYLES[verdict]}>
        <span className="font-medium">{summary}</span>
      </Callout>
      {caveats && (
        <Callout tone="neutral" icon={Info}>
          {caveats}
        </Callout>
      )}
      <div className="grid gap-3 lg:grid-cols-[2fr_3fr]">
        <Curves experiments={[experiment, other]} />
        <FigurePairs comparison={data} />
      </div>
      <TrialGrid
        experiments={[experiment, other]}
        tasks={byTask}
        hint="Largest difference first, in percentage points. A cell opens its session."
      />
    </>
  );
}
