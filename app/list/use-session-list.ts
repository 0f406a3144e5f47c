import { hashKey, keepPreviousData, useInfiniteQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { listQuery, liveListQuery } from '../_api/queries.ts';
import type { ListView } from '../_api/routes.ts';
import { type Listing, rowsOf, steadyRows } from './steady-rows.ts';

/** Every loaded page is read again at each change, so pages are not loaded without end to follow rows down. */
const MOST_ARRIVALS_FOLLOWED = 500;

interface ReaderState {
  /** While the list is scrolled, new sessions are counted but not inserted. */
  scrolled: boolean;
  /** While the pointer is on the list, new sessions are not inserted, and a session that has gone leaves a gap. */
  pointedAt: boolean;
}

/** The rows of a list. They are always current, but keep their places while the reader may be aiming at one. */
export function useSessionList({ q, sort }: ListView, { scrolled, pointedAt }: ReaderState) {
  const client = useQueryClient();
  const list = useInfiniteQuery({ ...liveListQuery({ q, sort }), placeholderData: keepPreviousData });
  const { data, isPlaceholderData, hasNextPage, isFetching, isError, fetchNextPage } = list;

  const listing = useMemo((): Listing => {
    // A session whose sort key changed between two requests may be on two pages.
    const byId = new Map(data?.pages.flatMap((page) => page.sessions).map((session) => [session.id, session]));
    return { sessions: [...byId.values()], sort, complete: !data?.pages.at(-1)?.nextCursor };
  }, [data, sort]);

  const answers = isPlaceholderData ? null : hashKey([q, sort]);
  const basis = { listing, answers, scrolled, pointedAt };
  const anew = () => ({ ...basis, rows: rowsOf(listing), arrivals: 0, pushedOut: false });
  const [shown, setShown] = useState(anew);
  if (
    shown.listing !== listing ||
    shown.answers !== answers ||
    shown.scrolled !== scrolled ||
    shown.pointedAt !== pointedAt
  ) {
    const holds = (scrolled || pointedAt) && shown.answers === answers;
    const next = holds ? { ...basis, ...steadyRows(shown.rows, listing) } : anew();
    setShown(pointedAt ? next : { ...next, rows: next.rows.filter(({ gone }) => !gone) });
  }

  const canLoad = hasNextPage && !isFetching && !isError && !isPlaceholderData;
  const follows = shown.arrivals < MOST_ARRIVALS_FOLLOWED;
  useEffect(() => {
    if (shown.pushedOut && follows && canLoad) void fetchNextPage();
  }, [shown.pushedOut, follows, canLoad, fetchNextPage]);

  useEffect(() => {
    if (data && !isPlaceholderData) client.setQueryData(listQuery({ q, sort }).queryKey, data);
  }, [client, data, isPlaceholderData, q, sort]);

  return {
    list,
    rows: shown.rows,
    waiting: shown.arrivals,
    waitingIsLowerBound: shown.pushedOut,
    showArrivals: () => setShown(anew()),
    loadMore: () => canLoad && void fetchNextPage(),
  };
}
