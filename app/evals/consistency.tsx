import Link from 'next/link';
import type { Experiment, TaskRow } from '../../lib/evals/api.ts';
import { Meter } from '../_charts/meter.tsx';
import { Panel } from '../_charts/panel.tsx';
import { countOf } from '../_lib/format.ts';
import { tasksHref } from './trial-links.ts';

const KINDS: { label: string; colour: string; holds: (task: TaskRow) => boolean }[] = [
  { label: 'Always', colour: 'var(--color-good-mark)', holds: ({ passed, counted }) => passed === counted },
  {
    label: 'Sometimes',
    colour: 'var(--color-warn-mark)',
    holds: ({ passed, counted }) => passed > 0 && passed < counted,
  },
  { label: 'Never', colour: 'var(--color-bad-mark)', holds: ({ passed }) => passed === 0 },
];

export function Consistency({ name, grid }: Pick<Experiment, 'name' | 'grid'>) {
  const tasks = grid.filter(({ counted }) => counted > 0);
  return (
    <Panel title="How often a task passes" hint="Tasks that pass only sometimes are what pulls the curves apart.">
      <ul className="tabular-nums">
        {KINDS.map(({ label, colour, holds }) => {
          const taskIds = tasks.filter(holds).map(({ taskId }) => taskId);
          const href = tasksHref({ name, grid }, taskIds);
          const count = countOf(taskIds.length, 'task');
          return (
            <li key={label} className="flex h-8 touch:h-11 items-center gap-3">
              <span className="w-20">{label}</span>
              <Meter value={taskIds.length} of={tasks.length} colour={colour} className="flex-1" />
              <span className="min-w-16 text-right">
                {href ? (
                  <Link
                    href={href}
                    prefetch={false}
                    aria-label={`${label}: ${count}`}
                    className="touch-area rounded-sm text-accent hover:underline"
                  >
                    {count}
                  </Link>
                ) : (
                  count
                )}
              </span>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}
