import type { Period } from '../../lib/api/reports.ts';
import { anyOf, fieldTerm, presentTerm } from '../../lib/query/write.ts';
import { Tile, Tiles } from '../_charts/tiles.tsx';
import { countOf, formatCost, formatCount, formatDuration, formatPercent } from '../_lib/format.ts';
import { Cost, Duration, TokenTotal } from '../_ui/figures.tsx';
import { cacheShare, slowerTerm, someTerm } from './charts.ts';
import type { Scope } from './scope.ts';

function costDetail({ costUsd, costPartial, costByModel, sessions }: Period, priced: boolean): string {
  const unpriced = costByModel.filter((own) => own.costUsd === null).length;
  if (!priced) return 'No cost was sent, and no price is known';
  if (unpriced > 0) return `${countOf(unpriced, 'model')} unpriced`;
  return costPartial ? 'Some calls are unpriced' : `${formatCost(costUsd / sessions)} a session`;
}

function CostTile({ period, href }: Scope) {
  const { costUsd, costPartial, costByModel } = period;
  const priced = costUsd > 0 || costByModel.some((own) => own.costUsd !== null);
  return (
    <Tile label="Cost" href={priced ? href(presentTerm('cost'), '-cost') : href()} detail={costDetail(period, priced)}>
      <Cost usd={priced ? costUsd : null} partial={costPartial} />
    </Tile>
  );
}

function TokenTile({ period, href }: Scope) {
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

export function Headline({ period, href }: Scope) {
  const { sessions, outcomes, latencyMs } = period;
  const open = outcomes.running + outcomes.paused + outcomes.incomplete;
  return (
    <Tiles label="Totals" className="sm:grid-cols-3 lg:grid-cols-6">
      <Tile label="Sessions" href={href()} detail={open > 0 ? `${formatCount(open)} not finished` : 'All finished'}>
        {formatCount(sessions)}
      </Tile>
      <Tile
        label="Succeeded"
        href={href(fieldTerm('outcome', 'success'))}
        detail={countOf(outcomes.success, 'session')}
      >
        {formatPercent(outcomes.success / sessions)}
      </Tile>
      <Tile
        label="Failed or abandoned"
        href={href(anyOf([fieldTerm('outcome', 'failure'), fieldTerm('outcome', 'abandoned')]))}
        detail={countOf(outcomes.failure + outcomes.abandoned, 'session')}
      >
        {formatPercent((outcomes.failure + outcomes.abandoned) / sessions)}
      </Tile>
      <CostTile period={period} href={href} />
      <Tile
        label="Latency P95"
        href={latencyMs.p95 === null ? href() : href(slowerTerm(latencyMs.p95), '-latency')}
        detail={latencyMs.p50 === null ? 'No timings were sent' : `P50 ${formatDuration(latencyMs.p50)}`}
      >
        <Duration ms={latencyMs.p95} />
      </Tile>
      <TokenTile period={period} href={href} />
    </Tiles>
  );
}
