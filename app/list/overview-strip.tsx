import { useQuery } from '@tanstack/react-query';
import { Info } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import type { Stats } from '../../lib/api/figures.ts';
import { hasStatus } from '../_api/client.ts';
import { statsQuery } from '../_api/queries.ts';
import { countOf, formatCost, formatCount } from '../_lib/format.ts';
import type { FilterProps } from '../_query/filters.ts';
import { Cost, Duration, Figure, TokenTotal } from '../_ui/figures.tsx';
import { Callout, InlineFailure } from '../_ui/message.tsx';

// The chart library is the page's heaviest part, and the table need not wait for it.
const SessionHistogram = lazy(async () => ({ default: (await import('./histogram.tsx')).SessionHistogram }));

const RANKS = ['p50', 'p95', 'p99'] as const;

function Totals({ stats }: { stats: Stats | undefined }) {
  const waiting = <span className="text-muted">…</span>;
  const figure = (draw: (matched: Stats) => ReactNode) => {
    if (!stats) return waiting;
    return stats.sessions > 0 ? draw(stats) : '–';
  };
  return (
    <dl className="grid grid-cols-3 gap-x-4 gap-y-1.5 tabular-nums [&_dd]:text-base">
      <Figure label="Sessions">{stats ? formatCount(stats.sessions) : waiting}</Figure>
      <Figure label={stats?.costPartial ? 'Cost, partly priced' : 'Cost'}>
        {figure(({ costUsd, costPartial }) => (
          <Cost usd={costUsd} partial={costPartial} />
        ))}
      </Figure>
      <Figure label="Tokens">
        {figure(({ tokens, tokensPartial }) => (
          <TokenTotal tokens={tokens} partial={tokensPartial} />
        ))}
      </Figure>
      {RANKS.map((rank) => (
        <Figure key={rank} label={`Latency ${rank.toUpperCase()}`}>
          {figure(({ latencyMs }) => (
            <Duration ms={latencyMs[rank]} />
          ))}
        </Figure>
      ))}
    </dl>
  );
}

/** An `active:` range may hold only a part of its sessions' lives. */
function SpentInRange({ spentInRange: spent, costUsd, costPartial, tokens }: Stats) {
  if (!spent) return null;
  const isWhole =
    formatCost(spent.costUsd) === formatCost(costUsd ?? 0) && spent.tokens === tokens.input + tokens.output;
  if (isWhole) return null;
  return (
    <Callout tone="neutral" icon={Info}>
      In this range they used {countOf(spent.tokens, 'token')}
      {costUsd !== null && ` and spent ${costPartial ? 'at least ' : ''}${formatCost(spent.costUsd)}`}. Totals count
      each session whole.
    </Callout>
  );
}

/** Totals of the matching sessions, beside their spread over time. Neither keeps the last query's answer in sight. */
export function OverviewStrip(props: FilterProps) {
  const { data: stats, error, isPending, refetch } = useQuery(statsQuery(props.q));
  // While the server is away, the page says so and keeps what it has.
  const failure = stats && hasStatus(error, 0) ? null : error;
  const sampled = stats?.senderSampled;
  return (
    <>
      <section
        aria-label="Totals"
        aria-busy={isPending}
        className="flex gap-x-6 gap-y-3 rounded-lg border bg-surface px-4 pt-3 pb-2 max-lg:flex-col"
      >
        <div className="shrink-0 lg:w-88">
          {failure ? (
            <InlineFailure title="Totals could not be loaded" error={failure} retry={refetch} />
          ) : (
            <Totals stats={stats} />
          )}
        </div>
        <div className="h-16 min-w-0 lg:h-22 lg:flex-1">
          <Suspense>
            <SessionHistogram {...props} />
          </Suspense>
        </div>
      </section>
      {stats && <SpentInRange {...stats} />}
      {sampled && (
        <Callout tone="neutral" icon={Info}>
          The sender already sampled {formatCount(sampled.sessions)} of these sessions. Totals cover only what was sent,
          out of about {countOf(Math.round(sampled.estimatedTotal), 'session')} in all.
        </Callout>
      )}
    </>
  );
}
