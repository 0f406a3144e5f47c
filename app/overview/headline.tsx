import type { Period } from '../../lib/api/reports.ts';
import { FAILED, fieldTerm, presentTerm } from '../../lib/query/write.ts';
import { Tile, Tiles } from '../_charts/tiles.tsx';
import { countOf, formatCost, formatCount, formatDuration, formatPercent } from '../_lib/format.ts';
import { Cost, Duration, TokenTotal } from '../_ui/figures.tsx';
import { cacheShare, slowerTerm, someTerm } from './charts.ts';
import type { Scope } from './scope.ts';

function costDetail({ costUsd, costPartial, costByModel, sessions }: Period, priced: boolean): string {
  const unpriced = costByModel.filter((own) => own.costUsd === null).length;
  if (!priced) return 'No cost was sent, and no price is known';
  if (unpriced > 0) return `${countOf(unpriced, 'model')} unpriced`;
  if (costPartial) return 'Some calls are unpriced';
  return sessions > 0 ? `${formatCost(costUsd / sessions)} a session` : 'In sessions begun earlier';
}

function CostTile({ period, activeHref: href }: Scope) {
  const { costUsd, costPartial, costByModel } = period;
  const priced = costUsd > 0 || costByModel.some((own) => own.costUsd !== null);
  return (
    <Tile label="Cost" href={priced ? href(presentTerm('cost'), '-cost') : href()} detail={costDetail(period, priced)}>
      <Cost usd={priced ? costUsd : null} partial={costPartial} />
    </Tile>
  );
}

function TokenTile({ period, activeHref: href }: Scope) {
  const { tokens, tokensPartial } = period;
  const cached = cacheShare(period);
  const counted = tokens.input + tokens.output > 0;
  const lacking = counted && tokensPartial;
  const detail = cached === null ? 'No input counts were sent' : `${formatPercent(cached)} of input cached`;
  return (
    <Tile
      label="Tokens"
      href={counted ? href(someTerm('tokens'), '-tokens') : href()}
      detail={lacking ? 'Some calls lack counts' : detail}
    >
      <TokenTotal tokens={tokens} partial={tokensPartial} />
    </Tile>
  );
}

export function Headline(scope: Scope) {
  const { period, href } = scope;
  const { sessions, failed, ratings, outcomes, latencyMs } = period;
  const open = outcomes.running + outcomes.paused + outcomes.incomplete;
  const share = (part: number) => (sessions > 0 ? formatPercent(part / sessions) : '–');
  const unfinished = open > 0 ? `${formatCount(open)} not finished` : 'All finished';
  return (
    <Tiles label="Totals" className="sm:grid-cols-3 lg:grid-cols-6">
      <Tile label="Sessions" href={href()} detail={sessions > 0 ? unfinished : 'None began in this range'}>
        {formatCount(sessions)}
      </Tile>
      <Tile label="Failed" href={href(FAILED)} detail={countOf(failed, 'session')}>
        {share(failed)}
      </Tile>
      <Tile
        label="Rated negative"
        href={href(fieldTerm('feedback', 'negative'))}
        detail={countOf(ratings.negative, 'session')}
      >
        {share(ratings.negative)}
      </Tile>
      <CostTile {...scope} />
      <Tile
        label="Latency P95"
        href={latencyMs.p95 === null ? href() : href(slowerTerm(latencyMs.p95), '-latency')}
        detail={
          latencyMs.p50 === null
            ? sessions > 0
              ? 'No timings were sent'
              : 'No sessions to time'
            : `P50 ${formatDuration(latencyMs.p50)}`
        }
      >
        <Duration ms={latencyMs.p95} />
      </Tile>
      <TokenTile {...scope} />
    </Tiles>
  );
}
