import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { RefreshCw, TriangleAlert } from 'lucide-react';
import { parseAsBoolean, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { Topic, Topics } from '../../../lib/topics/api.ts';
import { get } from '../../_api/client.ts';
import { Panel } from '../../_charts/panel.tsx';
import { Segmented } from '../../_charts/segmented.tsx';
import { countOf, formatCount } from '../../_lib/format.ts';
import { IconButton, TextButton } from '../../_ui/button.tsx';
import { Callout, Failure, Loading, Message } from '../../_ui/message.tsx';
import { Updating } from '../../_ui/updating.tsx';
import { TopicCard } from './topic-card.tsx';

const FIRST_SHOWN = 12;

const ORDERS = {
  unmet: (a: Topic, b: Topic) => Number(b.unmet) - Number(a.unmet) || b.sessions - a.sessions,
  size: (a: Topic, b: Topic) => b.sessions - a.sessions,
};

const VIEW = {
  topicOrder: parseAsStringLiteral(['unmet', 'size']).withDefault('unmet'),
  allTopics: parseAsBoolean.withDefault(false),
};

/** What users ask for in the sessions that match `query`, and how often they get it. */
export function TopicsPanel({ query }: { query: string }) {
  // Not live: grouping takes seconds, and cards would move under the reader.
  const { data, error, refetch, isFetching } = useQuery({
    queryKey: ['topics', query],
    queryFn: () => get<Topics>('/api/topics', { q: query }),
    placeholderData: keepPreviousData,
    meta: { live: false },
    staleTime: 0,
    refetchOnWindowFocus: false,
  });
  return (
    <Panel
      title="Topics"
      hint="What users ask for first, and how often the session succeeds."
      action={<IconButton icon={RefreshCw} label="Find topics again" onClick={() => refetch()} />}
    >
      <Updating when={isFetching && data !== undefined}>
        {error && <Failure title="Topics could not be found" error={error} retry={refetch} />}
        {!error && (data ? <TopicList found={data} /> : <Loading>Grouping requests…</Loading>)}
      </Updating>
    </Panel>
  );
}

function TopicList({ found }: { found: Topics }) {
  const [{ topicOrder, allTopics }, setView] = useQueryStates(VIEW);
  const { topics, warning } = found;
  if (topics.length === 0) {
    return (
      <Message title="No topics yet">
        Topics come from the first user message of each session. Send sessions with their messages, or widen the query.
      </Message>
    );
  }
  const shown = topics.toSorted(ORDERS[topicOrder]).slice(0, allTopics ? undefined : FIRST_SHOWN);
  return (
    <div className="flex flex-col gap-2">
      {warning && (
        <Callout tone="warn" icon={TriangleAlert}>
          {warning}
        </Callout>
      )}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted text-xs">{describeBasis(found)}</p>
        <Segmented
          label="Order of topics"
          options={[
            { value: 'unmet', label: 'Unmet first' },
            { value: 'size', label: 'Largest first' },
          ]}
          chosen={topicOrder}
          onChoose={(order) => setView({ topicOrder: order })}
        />
      </div>
      <ul className="grid grid-cols-[repeat(auto-fill,minmax(min(24rem,100%),1fr))] gap-2">
        {shown.map((topic) => (
          <TopicCard key={topic.sessionIds[0]} topic={topic} />
        ))}
      </ul>
      {topics.length > FIRST_SHOWN && (
        <TextButton className="self-start" onClick={() => setView({ allTopics: !allTopics })}>
          {allTopics ? 'Show fewer topics' : `Show all ${formatCount(topics.length)} topics`}
        </TextButton>
      )}
    </div>
  );
}

function describeBasis({ topics, sessions, capped, ungrouped, embeddingModel }: Topics): string {
  const scope = `${capped ? 'the newest ' : ''}${countOf(sessions, 'session')}`;
  const method = embeddingModel ? `with ${embeddingModel}` : 'by their words';
  const rest = ungrouped > 0 ? ` ${formatCount(ungrouped)} ${ungrouped === 1 ? 'fits' : 'fit'} no topic.` : '';
  return `${countOf(topics.length, 'topic')} in ${scope}, grouped ${method}.${rest}`;
}
