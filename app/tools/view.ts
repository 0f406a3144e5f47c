import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ToolCallPage, ToolCallRow, ToolFigures } from '../../lib/api/reports.ts';
import { get, withParams } from '../_api/client.ts';

/** Which calls are listed: `q` chooses sessions, the other two choose among their calls. */
export interface CallView {
  q: string;
  tool: string;
  failed: boolean;
}

const PARAMS = {
  q: parseAsString.withDefault(''),
  tool: parseAsString.withDefault(''),
  failed: parseAsBoolean.withDefault(false),
};
const CALLS_PER_PAGE = 100;

export const useCallView = () => useQueryStates(PARAMS, { history: 'push', scroll: true });

export const toolsQuery = (q: string) =>
  queryOptions({ queryKey: ['tools', q], queryFn: () => get<ToolFigures>('/api/tools', { q }) });

export const callsQuery = ({ q, tool, failed }: CallView) =>
  infiniteQueryOptions({
    queryKey: ['tool-calls', q, tool, failed],
    queryFn: ({ pageParam: cursor }) =>
      get<ToolCallPage>('/api/tool-calls', { q, tool, failed: failed ? 'true' : null, cursor, limit: CALLS_PER_PAGE }),
    initialPageParam: '',
    getNextPageParam: (page) => page.nextCursor,
  });

/** The call's turn. The replay gets the view too, to step through the same calls and to come back to them. */
export const callHref = ({ sessionId, turn }: ToolCallRow, { q, tool, failed }: CallView) =>
  withParams('/session', { id: sessionId, turn, from: 'tools', q, tool, failed: failed ? 'true' : null });
