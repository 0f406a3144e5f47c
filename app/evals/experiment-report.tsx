import { useQuery } from '@tanstack/react-query';
import { Info } from 'lucide-react';
import { figuresOf } from '../../lib/evals/figures.ts';
import { Tile, Tiles } from '../_charts/tiles.tsx';
import { countOf } from '../_lib/format.ts';
import { Callout, Failure, Loading, Message } from '../_ui/message.tsx';
import { Consistency } from './consistency.tsx';
import { Curves } from './curves.tsx';
import { TrialGrid } from './trial-grid.tsx';
import { trialsHref } from './trial-links.ts';
import { experimentQuery } from './view.ts';

export function ExperimentReport({ name }: { name: string }) {
  const { data, error, refetch } = useQuery(experimentQuery(name));
  if (error) return <Failure title="The experiment could not be loaded" error={error} retry={refetch} />;
  if (!data) return <Loading>Loading the experiment…</Loading>;
  const { notice, grid, tasks, trials, models } = data;
  if (grid.length === 0) {
    return (
      <Message title="This experiment has no tasks">{notice} Give the trials of one task the same task_id.</Message>
    );
  }
  const scope = [countOf(tasks, 'task'), countOf(trials, 'trial'), ...models.slice(0, 3)].join(', ');
  return (
    <>
      {notice && (
        <Callout tone="neutral" icon={Info}>
          {notice}
        </Callout>
      )}
      <Tiles label="Figures" className="md:grid-cols-3 xl:grid-cols-6">
        {figuresOf(data).map(({ label, value, detail }) => (
          <Tile key={label} label={label} href={trialsHref(name)} detail={detail}>
            {value}
          </Tile>
        ))}
      </Tiles>
      <div className="grid items-start gap-3 lg:grid-cols-[2fr_3fr]">
        <div className="flex min-w-0 flex-col gap-3">
          <Curves experiments={[data]} />
          <Consistency name={name} grid={grid} />
        </div>
        <TrialGrid key={name} experiments={[data]} tasks={grid} hint={`${scope}. A cell opens its session.`} />
      </div>
    </>
  );
}
