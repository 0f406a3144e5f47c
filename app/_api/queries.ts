import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query';
import type { Histogram, Stats, Status } from '../../lib/api/figures.ts';
import type { SessionDetail, SessionOutline, SessionPage, Turn } from '../../lib/api/session.ts';
import type { ListView } from '../_lib/routes.ts';
import { get, sessionPath } from './client.ts';

export const LIVE = 'live';

const SESSIONS_PER_PAGE = 100;
const TURNS_PER_PAGE = 200;

export const statusQuery = queryOptions({ queryKey: ['status'], queryFn: () => get<Status>('/api/status') });

export const statsQuery = (q: string) =>
  queryOptions({ queryKey: [LIVE, 'stats', q], queryFn: () => get<Stats>('/api/stats', { q }) });

export const histogramQuery = (q: string) =>
  queryOptions({ queryKey: [LIVE, 'histogram', q], queryFn: () => get<Histogram>('/api/histogram', { q }) });

const getSessions = ({ q, sort }: ListView, cursor?: string) =>
  get<SessionPage>('/api/sessions', { q, sort, cursor, limit: SESSIONS_PER_PAGE });

/** The first page of a list as it is now. */
export const listHeadQuery = (view: ListView) =>
  queryOptions({ queryKey: [LIVE, 'list-head', view.q, view.sort], queryFn: () => getSessions(view) });

/** The pages of a list as the reader has seen them. Not live, so rows keep their places. */
export const listQuery = (view: ListView) =>
  infiniteQueryOptions({
    queryKey: ['list', view.q, view.sort],
    meta: { live: false },
    queryFn: ({ pageParam, client }) =>
      pageParam ? getSessions(view, pageParam) : client.fetchQuery(listHeadQuery(view)),
    initialPageParam: '',
    getNextPageParam: (page) => page.nextCursor,
  });

/** The session, with the page of full turns that holds the turn `index`. */
export function detailQuery(id: string, index = 1) {
  const from = index - ((index - 1) % TURNS_PER_PAGE);
  return queryOptions({
    queryKey: [LIVE, 'session', id, from],
    meta: { sessionId: id },
    queryFn: () => get<SessionDetail>(sessionPath(id), { from }),
  });
}

export const outlineQuery = (id: string) =>
  queryOptions({
    queryKey: [LIVE, 'outline', id],
    meta: { sessionId: id },
    queryFn: () => get<SessionOutline>(sessionPath(id, '/outline')),
  });

/** Keyed by the turn's id too, because a late span may give its index to another turn. */
export const uncutTurnQuery = (id: string, turn: Pick<Turn, 'id' | 'index'>) =>
  queryOptions({
    queryKey: ['uncut-turn', id, turn.id, turn.index],
    meta: { sessionId: id },
    queryFn: () => get<Turn>(sessionPath(id, `/turns/${turn.index}`)),
  });
