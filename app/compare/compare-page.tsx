'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Info } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { SetComparison, Side } from '../../lib/changes/api.ts';
import { setupPhrases } from '../../lib/changes/wording.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { FAILED } from '../../lib/query/write.ts';
import { get } from '../_api/client.ts';
import { Panel } from '../_charts/panel.tsx';
import { ReportPage } from '../_charts/report-page.tsx';
import { formatCount, formatPercent } from '../_lib/format.ts';
import { QueryBar } from '../_query/query-bar.tsx';
import { Cost, Duration, Figure } from '../_ui/figures.tsx';
import { SessionsLink } from '../_ui/links.tsx';
import { Callout, Failure, Loading, Message } from '../_ui/message.tsx';
import { Updating } from '../_ui/updating.tsx';
import { Differences } from './differences.tsx';
import { PromptDiff } from './prompt-diff.tsx';

const QUERIES = { a: parseAsString.withDefault(''), b: parseAsString.withDefault('') };

function Totals({ q, side }: { q: string; side: Side }) {
  const { sessions, failed, costPerSession, meanLatencyMs } = side;
  return (
    <dl className="mt-3 grid grid-cols-2 gap-x-4 gap-y-2 tabular-nums sm:grid-cols-4 [&_dd]:text-base">
      <Figure label="Sessions">
        <SessionsLink q={q}>{formatCount(sessions)}</SessionsLink>
      </Figure>
      <Figure label="Failed">
        {sessions > 0 ? (
          <SessionsLink q={narrowQuery(q, FAILED)}>{formatPercent(failed / sessions)}</SessionsLink>
        ) : (
          '–'
        )}
      </Figure>
      <Figure label="Cost per session">{sessions > 0 ? <Cost usd={costPerSession} /> : '–'}</Figure>
      <Figure label="Mean latency">{sessions > 0 ? <Duration ms={meanLatencyMs} /> : '–'}</Figure>
    </dl>
  );
}

function Result({ found, queries }: { found: SetComparison; queries: { a: string; b: string } }) {
  if (found.a.sessions === 0 || found.b.sessions === 0)
    return (
      <Message title={`${found.a.sessions === 0 ? 'A' : 'B'} has no sessions`}>
        {found.notice ?? 'Widen its query.'}
      </Message>
    );
  const phrases = setupPhrases(found);
  return (
    <>
      {found.notice && (
        <Callout tone="neutral" icon={Info}>
          {found.notice}
        </Callout>
      )}
      <div className="grid items-start gap-3 lg:grid-cols-2">
        <Panel title="What differs in the set-up" hint="Lines that vary from session to session are left out.">
          <p className="verbatim mb-2 last:mb-0">
            {phrases.length > 0
              ? `From A to B, ${new Intl.ListFormat('en').format(phrases)}.`
              : 'No version, model, tool or line of the prompt sets the two apart.'}
          </p>
          <PromptDiff {...found.prompt} />
        </Panel>
        <Panel title="What differs in the sessions" hint="Only what chance does not explain, strongest evidence first.">
          {found.differences.length > 0 ? (
            <Differences differences={found.differences} queries={queries} />
          ) : (
            <p>No figure differs by more than chance would explain.</p>
          )}
        </Panel>
      </div>
    </>
  );
}

export function ComparePage() {
  const [queries, setQueries] = useQueryStates(QUERIES, { history: 'push' });
  const isAsked = queries.a !== queries.b;
  const { data, error, refetch, isPlaceholderData } = useQuery({
    queryKey: ['compare', queries],
    // An empty query is left out of an address, and here it is one that must be given.
    queryFn: async () => ({
      queries,
      found: await get<SetComparison>('/api/compare', { a: queries.a || ' ', b: queries.b || ' ' }),
    }),
    enabled: isAsked,
    placeholderData: keepPreviousData,
    meta: { live: false },
    staleTime: 0,
  });

  function content() {
    if (!isAsked)
      return (
        <Message title="Choose two sets of sessions">
          Give each a query, such as version:1.4 and version:1.5, or env:staging and env:production.
        </Message>
      );
    if (error) return <Failure title="These could not be compared" error={error} retry={refetch} />;
    if (!data) return <Loading>Comparing…</Loading>;
    return (
      <Updating when={isPlaceholderData} className="flex flex-col gap-3">
        <Result {...data} />
      </Updating>
    );
  }

  return (
    <ReportPage title="Compare" hint="Two sets of sessions, whether or not their content was kept.">
      <div className="grid gap-3 lg:grid-cols-2">
        {(['a', 'b'] as const).map((side) => (
          <Panel key={side} title={side.toUpperCase()}>
            <QueryBar
              label={`Sessions of ${side.toUpperCase()}`}
              q={queries[side]}
              onChange={(q) => setQueries({ [side]: q })}
            />
            {isAsked && data && !error && <Totals q={data.queries[side]} side={data.found[side]} />}
          </Panel>
        ))}
      </div>
      {content()}
    </ReportPage>
  );
}
