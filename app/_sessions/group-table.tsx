import clsx from 'clsx';
import Link from 'next/link';
import type { Groups } from '../../lib/api/reports.ts';
import { FINDING_KINDS, isOneOf } from '../../lib/vocabulary.ts';
import { formatCompact, formatCount } from '../_lib/format.ts';
import { type ListView, listHref } from '../_lib/routes.ts';
import { FINDING_LABELS } from '../_lib/words.ts';
import { narrowedTo } from '../_query/filters.ts';
import { Cost, Duration, Unknown } from '../_ui/figures.tsx';
import { CELL, HEADING, LinkRow, TABLE } from '../_ui/list-table.tsx';
import { OUTCOME_ORDER, OUTCOME_STYLES } from '../_ui/outcome.tsx';
import { COMMON_GROUPINGS } from './group-picker.tsx';

type Group = Groups['groups'][number];

const FIGURE = 'text-right tabular-nums';
const LAYOUT = {
  key: 'text-left',
  sessions: `${FIGURE} w-22 max-sm:pr-4 lg:w-24`,
  split: 'w-[26%] text-left max-sm:hidden lg:pl-6',
  outcomes: 'w-60 pl-6 text-left max-lg:hidden',
  cost: `${FIGURE} w-24 max-sm:hidden lg:w-28`,
  tokens: `${FIGURE} w-24 max-lg:hidden`,
  latency: `${FIGURE} w-28 max-sm:hidden lg:w-32`,
};

/** As long as the group is large, beside the largest. */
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
  const headings: Record<string, string> = {
    [LAYOUT.key]: COMMON_GROUPINGS.get(by) ?? by,
    [LAYOUT.sessions]: 'Sessions',
    [LAYOUT.split]: 'Share',
    [LAYOUT.outcomes]: 'Outcomes',
    [LAYOUT.cost]: 'Cost',
    [LAYOUT.tokens]: 'Tokens',
    [LAYOUT.latency]: 'Mean latency',
  };
  return (
    <table aria-label="Groups" className={TABLE}>
      <thead className="sticky top-11 z-10">
        <tr>
          {Object.entries(headings).map(([layout, heading]) => (
            <th key={layout} scope="col" className={clsx(HEADING, layout)}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {groups.map((group) => (
          <LinkRow key={group.query} className="h-16 sm:h-10">
            <td className={CELL}>
              <Link
                href={listHref({ ...view, q: narrowedTo(view.q, group.query) })}
                prefetch={false}
                dir="auto"
                title={group.key ?? undefined}
                className="rounded-sm font-medium"
              >
                <GroupName by={by} name={group.key} />
              </Link>
              <div className="mt-0.5 sm:hidden">
                <OutcomeBar group={group} largest={largest} />
                <p className="mt-1 text-muted text-xs">
                  <Cost usd={group.costUsd} partial={group.costPartial} /> · mean latency{' '}
                  <Duration ms={group.meanLatencyMs} />
                </p>
              </div>
            </td>
            <td className={clsx(CELL, LAYOUT.sessions)}>{formatCount(group.sessions)}</td>
            <td className={clsx(CELL, LAYOUT.split)}>
              <OutcomeBar group={group} largest={largest} />
            </td>
            <td className={clsx(CELL, LAYOUT.outcomes)}>
              <OutcomeCounts group={group} />
            </td>
            <td className={clsx(CELL, LAYOUT.cost)}>
              <Cost usd={group.costUsd} partial={group.costPartial} />
            </td>
            <td className={clsx(CELL, LAYOUT.tokens)}>
              {group.tokens > 0 ? formatCompact(group.tokens) : <Unknown>no usage</Unknown>}
            </td>
            <td className={clsx(CELL, LAYOUT.latency)}>
              <Duration ms={group.meanLatencyMs} />
            </td>
          </LinkRow>
        ))}
      </tbody>
    </table>
  );
}
