import type { Storage } from '../../lib/api/reports.ts';
import { quoteValue } from '../../lib/query/fields.ts';
import { KEEP_REASONS, type KeepReason } from '../../lib/vocabulary.ts';
import { Meter } from '../_charts/meter.tsx';
import { Panel } from '../_charts/panel.tsx';
import { formatCount, formatDuration } from '../_lib/format.ts';
import { Badge } from '../_ui/badge.tsx';
import { FigureTable } from '../_ui/figure-table.tsx';
import { Unknown } from '../_ui/figures.tsx';
import { SessionsLink } from '../_ui/links.tsx';
import { rulesOf } from './policy.ts';

const REASON_MEANINGS: Record<KeepReason, string> = {
  error: 'It, or a call in it, failed',
  feedback: 'Negative feedback',
  finding: 'A failure pattern was found',
  slow: 'Slow for its agent',
  sample: 'Drawn at random',
  warmup: 'Its agent has few sessions',
  unfinished: 'Paused or incomplete',
  pinned: 'A person pinned it',
  import: 'It was imported',
  eval: 'It has a task id',
};

export function KeepReasons({ keptFor, sessions }: { keptFor: Storage['keptFor']; sessions: number }) {
  return (
    <Panel title="Why sessions are kept" hint="One may have several reasons. Held ones count as things stand now.">
      <FigureTable label="Reasons" headings={{ Reason: 'w-18', When: '', Sessions: 'w-18 text-right sm:w-[34%]' }}>
        {KEEP_REASONS.map((reason) => (
          <tr key={reason}>
            <td>
              <SessionsLink q={`kept:${reason}`}>{reason}</SessionsLink>
            </td>
            <td className="text-muted">{REASON_MEANINGS[reason]}</td>
            <td>
              <span className="flex items-center justify-end gap-2">
                <Meter value={keptFor[reason]} of={sessions} className="flex-1 max-sm:hidden" />
                <span className="min-w-12 text-right">{formatCount(keptFor[reason])}</span>
              </span>
            </td>
          </tr>
        ))}
      </FigureTable>
    </Panel>
  );
}

function Threshold({ agent, sessions, slowFromMs, warmingUp }: Storage['agents'][number]) {
  const term = agent === null ? '-agent:*' : `agent:${quoteValue(agent)}`;
  return (
    <tr>
      <td>
        <span className="flex flex-wrap items-center gap-x-2">
          <span className="truncate normal-nums" title={agent ?? undefined}>
            <SessionsLink q={term}>{agent ?? 'unnamed agent'}</SessionsLink>
          </span>
          {warmingUp && (
            <Badge className="font-normal" title="It has too few sessions to tell what is usual, so all are kept">
              warming up
            </Badge>
          )}
        </span>
      </td>
      <td className="text-right">{formatCount(sessions)}</td>
      <td className="text-right">
        {slowFromMs === null ? (
          <Unknown why="Its sessions are untimed, or most of them take the same time">none</Unknown>
        ) : (
          <SessionsLink q={`${term} latency:>=${Math.floor(slowFromMs)}ms`}>{formatDuration(slowFromMs)}</SessionsLink>
        )}
      </td>
    </tr>
  );
}

export function SlowThresholds({ agents, policy }: Storage) {
  return (
    <Panel
      title="Today's slow thresholds"
      hint={`The P${policy.slowPercentile} latency of the sessions received from each agent in the last 7 days. While an agent is warming up, all its sessions are kept.`}
    >
      {agents.length === 0 ? (
        <p className="py-2 text-muted">No session arrived in the last 7 days. An agent is listed from its first one.</p>
      ) : (
        <FigureTable
          label="Thresholds"
          headings={{ Agent: '', Sessions: 'w-20 text-right', 'Slow from': 'w-22 text-right' }}
        >
          {agents.map((row) => (
            <Threshold key={row.agent} {...row} />
          ))}
        </FigureTable>
      )}
    </Panel>
  );
}

export function Policy({ policy }: Storage) {
  return (
    <Panel
      title="Policy"
      hint="Waits count from a session's last event. To change a rule, restart Turnreel with its flag."
    >
      <ul>
        {rulesOf(policy).map(({ flag, value, text }) => (
          <li key={flag} className="border-t py-1.5">
            <code className="block font-mono text-muted text-xs">
              {flag} {value === null ? <Unknown>not set</Unknown> : <span className="text-ink">{value}</span>}
            </code>
            {text}
          </li>
        ))}
      </ul>
    </Panel>
  );
}
