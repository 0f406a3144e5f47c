import { keepPreviousData, queryOptions } from '@tanstack/react-query';
import type { RawEvents, TurnContext, Waterfall } from '../../../lib/api/inspection.ts';
import { get, sessionPath } from '../../_api/client.ts';

/** Each context repeats the whole conversation, so those stepped past are soon let go. */
const CONTEXT_KEPT_MS = 10_000;

export const contextQuery = (id: string, index: number, full: boolean) =>
  queryOptions({
    queryKey: ['context', id, index, full],
    meta: { sessionId: id },
    queryFn: async () => ({
      turn: index,
      ...(await get<TurnContext>(sessionPath(id, `/turns/${index}/context`), { full: full ? 'true' : null })),
    }),
    placeholderData: keepPreviousData,
    gcTime: CONTEXT_KEPT_MS,
  });

export const spansQuery = (id: string) =>
  queryOptions({
    queryKey: ['spans', id],
    meta: { sessionId: id },
    queryFn: () => get<Waterfall>(sessionPath(id, '/spans')),
  });

export const eventsQuery = (id: string, filter: { turn?: number; event?: string }) =>
  queryOptions({
    queryKey: ['events', id, filter],
    meta: { sessionId: id },
    queryFn: () => get<RawEvents>(sessionPath(id, '/events'), filter),
  });
