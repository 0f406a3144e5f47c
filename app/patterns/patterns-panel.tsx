import type { UseQueryResult } from '@tanstack/react-query';
import { Info, RefreshCw } from 'lucide-react';
import type { Patterns, PatternTarget } from '../../lib/patterns/api.ts';
import { headlineOf, whyNoPatterns } from '../../lib/patterns/wording.ts';
import { Panel } from '../_charts/panel.tsx';
import { NothingSent } from '../_charts/report-page.tsx';
import { IconButton } from '../_ui/button.tsx';
import { Callout, Failure, Loading, Message } from '../_ui/message.tsx';
import { Updating } from '../_ui/updating.tsx';
import { PatternRow } from './pattern-row.tsx';

function Ranking({ found }: { found: Patterns }) {
  if (found.sessions === 0) {
    return (
      <NothingSent title="Nothing to compare yet">
        {whyNoPatterns(found)} Widen the query, send more sessions or load the demo.
      </NothingSent>
    );
  }
  if (found.patterns.length === 0) return <Message title="No pattern stands out">{whyNoPatterns(found)}</Message>;
  return (
    <ol aria-label="Patterns" className="-mx-4 -mb-3">
      {found.patterns.map((pattern, index) => (
        <PatternRow key={`${found.target} ${pattern.label}`} pattern={pattern} rank={index + 1} target={found.target} />
      ))}
    </ol>
  );
}

export function PatternsPanel({ target, request }: { target: PatternTarget; request: UseQueryResult<Patterns> }) {
  const { data, error, refetch, isFetching } = request;
  return (
    <Panel
      title={`What sets ${target} sessions apart`}
      hint={`${data?.sessions ? headlineOf(data) : ''} Strongest evidence first.`}
      action={<IconButton icon={RefreshCw} label="Find patterns again" onClick={() => refetch()} />}
    >
      <Updating when={isFetching && data !== undefined} className="flex flex-col gap-2">
        {data?.notice && (
          <Callout tone="neutral" icon={Info}>
            {data.notice}
          </Callout>
        )}
        {error && <Failure title="Patterns could not be found" error={error} retry={refetch} />}
        {!error && (data ? <Ranking found={data} /> : <Loading>Comparing sessions…</Loading>)}
      </Updating>
    </Panel>
  );
}
