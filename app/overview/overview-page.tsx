'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CalendarClock } from 'lucide-react';
import Link from 'next/link';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { Groups, Overview } from '../../lib/api/reports.ts';
import { distinct } from '../../lib/collections.ts';
import { get, hasStatus } from '../_api/client.ts';
import { NothingSent, ReportPage } from '../_charts/report-page.tsx';
import { Segmented } from '../_charts/segmented.tsx';
import { countOf } from '../_lib/format.ts';
import { Button } from '../_ui/button.tsx';
import { Callout, Failure, Loading, Message } from '../_ui/message.tsx';
import { Picker } from '../_ui/picker.tsx';
import { Updating } from '../_ui/updating.tsx';
import { ChartGrid } from './chart-grid.tsx';
import { Headline } from './headline.tsx';
import { type AgentChoice, type Scopes, scopesOf } from './scope.ts';

const PARAMS = {
  range: parseAsString.withDefault('7d'),
  agent: parseAsString.withDefault(''),
  noAgent: parseAsBoolean.withDefault(false),
};
const MOST_AGENTS = 500;
const RANGES = [
  ...['24h', '7d', '30d', '90d'].map((value) => ({ value, label: value })),
  { value: 'all', label: 'All' },
];

function AgentPicker({ agent, onChoose }: { agent: AgentChoice; onChoose: (agent: AgentChoice) => void }) {
  const { data, refetch } = useQuery({
    queryKey: ['agents'],
    queryFn: () => get<Groups>('/api/groups', { by: 'agent', limit: MOST_AGENTS }),
    meta: { live: false },
    staleTime: 0,
  });
  const agents = [undefined, ...distinct([...(data?.groups.map(({ key }) => key) ?? []), agent])];
  return (
    <Picker
      label="Agent"
      options={agents.map(optionOf)}
      chosen={optionOf(agent).value}
      onChoose={(chosen) => onChoose(agents.find((own) => optionOf(own).value === chosen))}
      onFocus={() => refetch()}
    />
  );
}

function optionOf(agent: AgentChoice) {
  if (agent === undefined) return { value: 'all', label: 'All agents' };
  return agent === null ? { value: 'none', label: 'No agent named' } : { value: `named ${agent}`, label: agent };
}

function FutureNotice({ sessions, counted, href }: Scopes['future']) {
  if (sessions === 0) return null;
  return (
    <Callout tone="warn" icon={CalendarClock}>
      <Link href={href} prefetch={false} className="rounded-sm font-medium underline">
        {countOf(sessions, 'session')} dated in the future
      </Link>{' '}
      {sessions === 1 ? 'is' : 'are'} {counted ? 'drawn in the last column' : 'left out of this range'}. Check the
      sender's clock and time zone.
    </Callout>
  );
}

export function OverviewPage() {
  const [view, setView] = useQueryStates(PARAMS, { history: 'push' });
  const { range, noAgent } = view;
  const agent = noAgent ? null : view.agent || undefined;
  const {
    data: scopes,
    error,
    refetch,
    isPlaceholderData,
  } = useQuery({
    queryKey: ['overview', range, agent, noAgent],
    queryFn: async () => {
      const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
      const params = { range, agent, noAgent: noAgent ? 'true' : null, timeZone };
      return { agent, overview: await get<Overview>('/api/overview', params) };
    },
    select: toScopes,
    placeholderData: keepPreviousData,
  });
  const showAll = (
    <Button onClick={() => setView({ range: 'all', agent: null, noAgent: null })}>Show all time and agents</Button>
  );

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
    const { sessions, costByModel } = scopes.total.period;
    if (sessions > 0 || costByModel.length > 0) {
      return (
        <Updating when={isPlaceholderData} className="flex flex-col gap-3">
          <Headline {...scopes.total} />
          <ChartGrid scopes={scopes} />
        </Updating>
      );
    }
    return range === 'all' && agent === undefined ? (
      <NothingSent title="No sessions yet">Connect an agent or load the demo, and the charts appear here.</NothingSent>
    ) : (
      <Message title="No sessions in this range" action={showAll}>
        Sessions count at the time they ran, so imported ones may lie further back.
      </Message>
    );
  }

  return (
    <ReportPage
      title="Overview"
      hint="Counts every session, whether or not its content was kept. Click a mark for its sessions."
      controls={
        <>
          <AgentPicker
            agent={agent}
            onChoose={(chosen) => setView({ agent: chosen ?? null, noAgent: chosen === null })}
          />
          <Segmented label="Range" options={RANGES} chosen={range} onChoose={(chosen) => setView({ range: chosen })} />
        </>
      }
    >
      {scopes && !error && <FutureNotice {...scopes.future} />}
      {content()}
    </ReportPage>
  );
}

/** The agent comes with its figures, so that those still shown while others load keep their own links. */
function toScopes({ overview, agent }: { overview: Overview; agent: AgentChoice }) {
  return scopesOf(overview, agent);
}
