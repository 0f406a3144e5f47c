import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { countOf } from '../_lib/format.ts';
import { useIsNarrow, useIsScrolled } from '../_lib/use-window.ts';
import { Button } from '../_ui/button.tsx';
import { DataTable } from '../_ui/data-table.tsx';
import { ListFooter } from '../_ui/list-footer.tsx';
import { Failure, Loading, Message } from '../_ui/message.tsx';
import { Updating } from '../_ui/updating.tsx';
import { narrowColumns, wideColumns } from './call-columns.tsx';
import { type CallView, callHref, callsQuery } from './view.ts';

export function CallList({ view, onWiden }: { view: CallView; onWiden: () => void }) {
  const [inUse, setInUse] = useState(false);
  const steady = useIsScrolled() || inUse;
  const narrow = useIsNarrow();
  const list = useInfiniteQuery({
    ...callsQuery(view),
    placeholderData: keepPreviousData,
    // While rows are being read they keep their places, and new calls wait.
    enabled: ({ state }) => !steady || !state.data?.pages[0]?.toolCalls.length,
  });
  const calls = useMemo(
    () =>
      list.data?.pages
        .flatMap((page) => page.toolCalls)
        .map((call, position) => ({ ...call, position, href: callHref(call, view) })),
    [list.data, view],
  );
  const loadMore = () => {
    if (list.hasNextPage && !list.isFetching && !list.isError) void list.fetchNextPage();
  };

  function content() {
    if (!calls) {
      return list.error ? (
        <Failure title="Calls could not be loaded" error={list.error} retry={list.refetch} />
      ) : (
        <Loading>Loading calls…</Loading>
      );
    }
    if (calls.length === 0) {
      return (
        <Message
          title={view.failed ? 'No call failed' : 'No call matches'}
          action={<Button onClick={onWiden}>Show all calls</Button>}
        >
          {view.failed
            ? 'A call has failed when its span, its result or a later message marks it as an error.'
            : 'These sessions did not call this tool.'}
        </Message>
      );
    }
    const footer = list.hasNextPage ? 'Loading more…' : countOf(calls.length, 'call');
    return (
      <Updating when={list.isPlaceholderData}>
        <DataTable
          key={String(narrow)}
          label="Calls"
          look="list"
          sticky={narrow ? undefined : 'page'}
          columns={narrow ? narrowColumns : wideColumns}
          rows={calls}
          rowId={({ position }) => String(position)}
          linksRows
          windowed={{ rowHeight: narrow ? 72 : 48, onNearEnd: loadMore }}
        />
        <ListFooter error={list.error} retry={list.refetch}>
          {footer}
        </ListFooter>
      </Updating>
    );
  }

  return (
    <section
      aria-label="Calls"
      onPointerMove={() => setInUse(true)}
      onPointerLeave={() => setInUse(false)}
      onFocus={() => setInUse(true)}
      onBlur={() => setInUse(false)}
      className="min-w-0 overflow-clip rounded-lg border bg-surface"
    >
      {content()}
    </section>
  );
}
