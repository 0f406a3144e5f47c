import Link from 'next/link';
import type { Groups } from '../../lib/api/reports.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { FINDING_KINDS, isOneOf } from '../../lib/vocabulary.ts';
import { type ListView, listHref } from '../_api/routes.ts';
import { countOf, formatCompact, formatCount, formatPercent } from '../_lib/format.ts';
import { FINDING_LABELS } from '../_lib/words.ts';
import { type Column, DataTable } from '../_ui/data-table.tsx';
import { Cost, Duration, Unknown } from '../_ui/figures.tsx';
import { OUTCOME_ORDER, OUTCOME_STYLES } from '../_ui/outcome.tsx';
import { COMMON_GROUPINGS } from './group-picker.tsx';

type Group = Groups['groups'][number];

/** A bar whose length is the group's share of the largest group. */
function OutcomeBar({ group, largest }: { group: Group; largest: number }) {
  const present = OUTCOME_ORDER.filter((outcome) => group.outcomes[outcome] > 0);
  const summary = present.map((outcome) => `${formatCount(group.outcomes[outcome])} ${outcome}`).join(', ');
  return (
    <div
      role="img"
      aria-label={summary}
      title={summary}
      style={{ width: `${(100 * group.sessions) / largest}%` }}
      className="flex h-2 min-w-1 gap-px overflow-hidden rounded-xs"
    >
      {present.map((outcome) => (
        <span key={outcome} style={{ flexGrow: group.outcomes[outcome], background: OUTCOME_STYLES[outcome].fill }} />
      ))}
    </div>
  );
}

function OutcomeCounts({ group }: { group: Group }) {
  return (
    <span className="flex gap-3 tabular-nums">
      {OUTCOME_ORDER.filter((outcome) => group.outcomes[outcome] > 0).map((outcome) => {
        const { icon: Icon, label, text } = OUTCOME_STYLES[outcome];
        return (
          <span key={outcome} title={label} className="flex items-center gap-1">
            <Icon size={13} role="img" aria-label={label} className={text} />
            {formatCompact(group.outcomes[outcome])}
          </span>
        );
      })}
    </span>
  );
}

function GroupName({ by, name }: { by: string; name: string | null }) {
  if (name === null) return <Unknown why={`These sessions have no ${by}`}>none</Unknown>;
  if (name.trim() === '') return <Unknown why="The value is blank">blank</Unknown>;
  return by === 'finding' && isOneOf(FINDING_KINDS, name) ? FINDING_LABELS[name] : name;
}

export function GroupTable({ by, view, groups }: { by: string; view: ListView; groups: Group[] }) {
  const largest = Math.max(...groups.map(({ sessions }) => sessions));
  const bar = (group: Group) => <OutcomeBar group={group} largest={largest} />;
  const cost = (group: Group) => <Cost usd={group.costUsd} partial={group.costPartial} />;
  const latency = (group: Group) => <Duration ms={group.meanLatencyMs} />;
  const name = (group: Group) => (
    <>
      <Link
        href={listHref({ ...view, q: narrowQuery(view.q, group.query) })}
        prefetch={false}
        dir="auto"
        title={group.key ?? undefined}
        className="rounded-sm font-medium"
      >
        <GroupName by={by} name={group.key} />
      </Link>
      <div className="mt-0.5 sm:hidden">
        {bar(group)}
        <p className="mt-1 text-muted text-xs">
          {cost(group)} · {latency(group)} each
        </p>
      </div>
    </>
  );
  const columns: Column<Group>[] = [
    { id: 'key', header: COMMON_GROUPINGS.get(by) ?? by, cell: name },
    {
      id: 'sessions',
      header: 'Sessions',
      numeric: true,
      className: 'w-22 max-sm:pr-4 lg:w-24',
      cell: ({ sessions }) => formatCount(sessions),
    },
    {
      id: 'failed',
      header: 'Failed',
      numeric: true,
      className: 'w-20 max-sm:pr-4',
      cell: ({ failed, failedRate }) => <span title={countOf(failed, 'session')}>{formatPercent(failedRate)}</span>,
    },
    { id: 'share', header: 'Share', hideBelow: 'sm', className: 'w-[16%] lg:pl-6', cell: bar },
    {
      id: 'outcomes',
      header: 'Outcomes',
      hideBelow: 'xl',
      className: 'w-60 pl-6',
      cell: (group) => <OutcomeCounts group={group} />,
    },
    { id: 'cost', header: 'Cost', numeric: true, hideBelow: 'sm', className: 'w-24 lg:w-28', cell: cost },
    {
      id: 'meanCost',
      header: 'Per session',
      numeric: true,
      hideBelow: 'lg',
      className: 'w-26',
      cell: ({ costPerSession, costPartial }) => <Cost usd={costPerSession} partial={costPartial} />,
    },
    {
      id: 'tokens',
      header: 'Tokens',
      numeric: true,
      hideBelow: 'lg',
      className: 'w-24',
      cell: ({ tokens }) => (tokens > 0 ? formatCompact(tokens) : <Unknown>no usage</Unknown>),
    },
    {
      id: 'meanTokens',
      header: 'Mean tokens',
      numeric: true,
      hideBelow: 'xl',
      className: 'w-28',
      cell: ({ tokensPerSession }) => (tokensPerSession > 0 ? formatCompact(Math.round(tokensPerSession)) : '–'),
    },
    { id: 'latency', header: 'Mean latency', numeric: true, hideBelow: 'sm', className: 'w-28 lg:w-32', cell: latency },
  ];
  return (
    <DataTable
      label="Groups"
      look="list"
      sticky="page"
      linksRows
      columns={columns}
      rows={groups}
      rowId={({ query }) => query}
      rowClassName={() => 'h-16 sm:h-10'}
    />
  );
}
