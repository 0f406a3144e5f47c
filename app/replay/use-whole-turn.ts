import { queryOptions, useQuery, useQueryClient } from '@tanstack/react-query';
import type { Turn } from '../../lib/api/session.ts';
import { get, sessionPath } from '../_api/client.ts';

/** Keyed by the turn's id too, because a late span may give its index to another turn. */
const wholeTurnQuery = (sessionId: string, { id, index }: Turn) =>
  queryOptions({
    queryKey: ['whole-turn', sessionId, id, index],
    meta: { sessionId },
    queryFn: () => get<Turn>(sessionPath(sessionId, `/turns/${index}`)),
  });

/** The turn with its cut values in full, once `wanted` or loaded. From then on it follows the session's changes. */
export function useWholeTurn(sessionId: string, listed: Turn, wanted = false) {
  const client = useQueryClient();
  const query = wholeTurnQuery(sessionId, listed);
  const isCut = listed.cut.length > 0;
  const { data, error, isFetching } = useQuery({
    ...query,
    enabled: ({ state }) => isCut && (wanted || state.data !== undefined),
  });
  return {
    turn: isCut && data?.id === listed.id ? data : listed,
    error,
    loading: isFetching,
    load: () => client.fetchQuery(query),
  };
}
