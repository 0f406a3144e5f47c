import { useQuery } from '@tanstack/react-query';
import { use, useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { TurnContext } from '../../../lib/api/inspection.ts';
import { holdsMatch, Sought } from '../../_content/sought.ts';
import { Failure, Loading, Message } from '../../_ui/message.tsx';
import { LoadRest } from '../load-rest.tsx';
import type { TurnEntry } from '../recording.ts';
import { useExpansion } from '../use-expansion.ts';
import { useInspector } from '../use-inspector.ts';
import type { Playhead } from '../use-playhead.ts';
import { useVirtualRows, VirtualRows } from '../virtual-rows.tsx';
import { ContextMessageRow, ContextToolRow } from './context-row.tsx';
import { contextRows } from './context-rows.ts';
import { ContextSummary } from './context-summary.tsx';
import { GrowthChart } from './growth-chart.tsx';
import { contextQuery } from './queries.ts';

const ROW_HEIGHT = 33;

interface ContextTabProps {
  sessionId: string;
  entries: TurnEntry[];
  playhead: Playhead;
  /** The current match of a search is in this turn's context. */
  holdsCurrentMatch: boolean;
}

interface ContextListProps extends Omit<ContextTabProps, 'sessionId'> {
  context: TurnContext & { turn: number };
  stale: boolean;
  loadAll: () => void;
}

function ContextList({ context, stale, loadAll, entries, playhead, holdsCurrentMatch }: ContextListProps) {
  const [{ view }] = useInspector();
  const sought = use(Sought);
  const views = useMemo(() => contextRows(context), [context]);
  // The head is a row too, so that it scrolls away and leaves the pane to the messages.
  const rows = useMemo(() => [{ type: 'head' } as const, ...views[view]], [views, view]);
  const { scroller, list } = useVirtualRows(rows.length, ROW_HEIGHT, 6);

  const { isOpen, setOpen } = useExpansion();
  // A message keeps its place from turn to turn, but the changes are others each time.
  const scope = view === 'changes' ? context.turn : view;
  const expansion = {
    isOpen: (key: string, openAtFirst: boolean) => isOpen(`${scope} ${key}`, openAtFirst),
    setOpen: (key: string, open: boolean) => setOpen(`${scope} ${key}`, open),
  };

  const match = useMemo(() => {
    if (!holdsCurrentMatch || !sought || stale) return -1;
    const matching = views[view].filter((row) => row.type === 'message' && holdsMatch(row.message.parts, sought));
    // A match counts at the turn where its message first came.
    const row = matching.find(({ change }) => change !== null) ?? matching[0];
    return row ? rows.indexOf(row) : -1;
  }, [rows, views, view, sought, holdsCurrentMatch, stale]);
  const scrollTo = useEffectEvent((row: number) => list.scrollToIndex(row, { align: 'start' }));
  useEffect(() => {
    if (match > 0) scrollTo(match);
    else if (typeof scope === 'number') scrollTo(0);
  }, [match, scope]);

  const rest = <LoadRest loading={stale} onLoad={loadAll} />;
  return (
    <div ref={scroller} aria-busy={stale} className="min-h-0 flex-auto overflow-y-auto [overflow-anchor:none]">
      <VirtualRows list={list} rows={rows}>
        {(row) => {
          if (row.type === 'head') {
            return (
              <>
                <GrowthChart entries={entries} playhead={playhead} />
                <ContextSummary context={context} rows={views} entries={entries} />
              </>
            );
          }
          const shared = { asChange: view === 'changes', expansion };
          const key = `${scope} ${row.key}`;
          if (row.type === 'tool') return <ContextToolRow key={key} row={row} {...shared} />;
          return <ContextMessageRow key={key} row={row} rest={rest} {...shared} />;
        }}
      </VirtualRows>
    </div>
  );
}

function TurnContextView({ sessionId, entry, ...rest }: ContextTabProps & { entry: TurnEntry }) {
  const [uncutTurn, setUncutTurn] = useState<number>();
  const full = uncutTurn === entry.index || rest.holdsCurrentMatch;
  const { data, error, refetch, isPlaceholderData } = useQuery(contextQuery(sessionId, entry.index, full));
  if (data) {
    return <ContextList context={data} stale={isPlaceholderData} loadAll={() => setUncutTurn(entry.index)} {...rest} />;
  }
  if (error) return <Failure title="The context could not be read" error={error} retry={refetch} />;
  return <Loading>Reading the context…</Loading>;
}

export function ContextTab(props: ContextTabProps) {
  const entry = props.entries[props.playhead.turn - 1];
  if (entry) return <TurnContextView entry={entry} {...props} />;
  return <Message title="No context yet">No model call has arrived. Spans and Events show what has.</Message>;
}
