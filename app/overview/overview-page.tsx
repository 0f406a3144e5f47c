'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { parseAsString, useQueryStates } from 'nuqs';
import type { Groups, Overview } from '../../lib/api/reports.ts';
import { distinct } from '../../lib/collections.ts';
import { get, hasStatus } from '../_api/client.ts';
import { LIVE } from '../_api/queries.ts';
import { NothingSent, ReportPage } from '../_charts/report-page.tsx';
import { Segmented } from '../_charts/segmented.tsx';
import { Button } from '../_ui/button.tsx';
import { Failure, Loading, Message } from '../_ui/message.tsx';
import { Picker } from '../_ui/picker.tsx';
import { ChartGrid } from './chart-grid.tsx';
import { Headline } from './headline.tsx';
import { scopesOf } from './scope.ts';

const PARAMS = { range: parseAsString.withDefault('7d'), agent: parseAsString.withDefault('') };
const RANGES = [
  ...['24h', '7d', '30d', '90d'].map((value) => ({ value, label: value })),
  { value: 'all', label: 'All' },
];

function AgentChoice({ agent, onChoose }: { agent: string; onChoose: (agent: string) => void }) {
  // Not live: unlike the charts, this reads every session.
  const { data, refetch } = useQuery({
    queryKey: ['agents'],
    queryFn: () => get<Groups>('/api/groups', { by: 'agent' }),
    staleTime: 0,
  });
  const names = distinct([...(data?.groups.map(({ key }) => key || undefined) ?? []), agent || undefined]);
  const options = [{ value: '', label: 'All agents' }, ...names.map((name) => ({ value: name, label: name }))];
  return <Picker label="Agent" options={options} chosen={agent} onChoose={onChoose} onFocus={() => refetch()} />;
}

export function OverviewPage() {
  const [{ range, agent }, setView] = useQueryStates(PARAMS, { history: 'push' });
  const {
    data: scopes,
    error,
    refetch,
    isPlaceholderData,
  } = useQuery({
    queryKey: [LIVE, 'overview', range, agent],
    queryFn: async () => ({ agent, overview: await get<Overview>('/api/overview', { range, agent }) }),
    select: toScopes,
    placeholderData: keepPreviousData,
  });
  const showAll = <Button onClick={() => setView({ range: 'all', agent: null })}>Show all time and agents</Button>;

  function content() {
    if (hasStatus(error, 400)) {
      return (
        <Message title="This range cannot be shown" action={showAll}>
          {error.message}
        </Message>
      );
    }
    if (!scopes) {
      return error ? (
        <Failure title="The overview could not be loaded" error={error} retry={refetch} />
      ) : (
        <Loading>Loading the overview…</Loading>
      );
    }
    if (scopes.total.period.sessions > 0) {
      return (
        <div aria-busy={isPlaceholderData} className="flex flex-col gap-3">
          <Headline {...scopes.total} />
          <ChartGrid scopes={scopes} />
        </div>
      );
    }
    return range === 'all' && !agent ? (
      <NothingSent title="No sessions yet">Connect an agent or load the demo, and the charts appear here.</NothingSent>
    ) : (
      <Message title="No sessions in this range" action={showAll}>
        Sessions count at the time they started, so imported ones may lie further back.
      </Message>
    );
  }

  return (
    <ReportPage
      title="Overview"
      hint="Counts every session, whether or not its content was kept. Click a mark for its sessions."
      controls={
        <>
          <AgentChoice agent={agent} onChoose={(chosen) => setView({ agent: chosen })} />
          <Segmented label="Range" options={RANGES} chosen={range} onChoose={(chosen) => setView({ range: chosen })} />
        </>
      }
    >
      {content()}
    </ReportPage>
  );
}

/** The agent comes with its figures, so that those still shown while others load keep their own links. */
function toScopes({ overview, agent }: { overview: Overview; agent: string }) {
  return scopesOf(overview, agent);
}
