import { useQuery } from '@tanstack/react-query';
import { detailQuery } from '../_api/queries.ts';

/** One full turn. Turns on the same page share a request. */
export function useTurn(sessionId: string, index: number | null) {
  return useQuery({
    ...detailQuery(sessionId, index ?? 1),
    enabled: index !== null,
    select: (detail) => detail.turns.find((turn) => turn.index === index),
  });
}
