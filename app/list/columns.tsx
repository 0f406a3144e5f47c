import type { Summary } from '../../lib/api/session.ts';
import { DemoBadge } from '../_ui/badge.tsx';
import type { Column } from '../_ui/data-table.tsx';
import { Cost, Duration, LocalTime, TierLabel, TokenTotal, Unknown } from '../_ui/figures.tsx';
import { OutcomeLabel } from '../_ui/outcome.tsx';
import { TurnStrip } from '../_ui/turn-strip.tsx';
import type { ListRow } from './steady-rows.ts';
import { GoneNote, TaskCell } from './task-cell.tsx';

/** The id of a sortable column is its name in the API's `sort`. Below `xl`, the others give way to the task. */
const SESSION_COLUMNS: (Omit<Column<Summary>, 'sortBy'> & { sortBy?: 'server' })[] = [
  {
    id: 'outcome',
    header: <span className="max-xl:sr-only">Outcome</span>,
    className: 'w-10 xl:w-31',
    cell: ({ outcome, failed }) => <OutcomeLabel outcome={outcome} failed={failed} wordClassName="max-xl:sr-only" />,
  },
  {
    id: 'task',
    header: 'Task',
    cell: (session) => (
      <TaskCell session={session}>
        <DemoBadge tags={session.tags} />
      </TaskCell>
    ),
  },
  {
    id: 'agent',
    header: 'Agent',
    className: 'w-33 text-muted',
    hideBelow: 'xl',
    cell: ({ agent }) => (agent ? <span title={agent}>{agent}</span> : <Unknown>unnamed</Unknown>),
  },
  {
    id: 'turns',
    header: 'Turns',
    className: 'w-32 min-[88rem]:w-43',
    sortBy: 'server',
    cell: ({ strip, turnCount }) => <TurnStrip strip={strip} turnCount={turnCount} />,
  },
  {
    id: 'cost',
    header: 'Cost',
    className: 'w-23',
    numeric: true,
    sortBy: 'server',
    cell: ({ costUsd, costPartial }) => <Cost usd={costUsd} partial={costPartial} />,
  },
  {
    id: 'tokens',
    header: 'Tokens',
    className: 'w-21',
    numeric: true,
    sortBy: 'server',
    cell: ({ tokens, tokensPartial }) => <TokenTotal tokens={tokens} partial={tokensPartial} />,
  },
  {
    id: 'latency',
    header: 'Latency',
    className: 'w-21',
    numeric: true,
    sortBy: 'server',
    cell: ({ latencyMs }) => <Duration ms={latencyMs} />,
  },
  {
    id: 'started',
    header: 'Started',
    className: 'w-31 text-muted max-xl:pr-4',
    numeric: true,
    sortBy: 'server',
    cell: ({ startedAt }) => <LocalTime iso={startedAt} />,
  },
  {
    id: 'tier',
    header: 'Tier',
    className: 'w-20 text-muted',
    hideBelow: 'xl',
    cell: ({ tier }) => <TierLabel tier={tier} />,
  },
];

export const COLUMNS = SESSION_COLUMNS.map(
  ({ cell, ...column }): Column<ListRow> => ({
    ...column,
    cell: ({ session, gone }) => (gone ? column.id === 'task' && <GoneNote /> : cell(session)),
  }),
);
