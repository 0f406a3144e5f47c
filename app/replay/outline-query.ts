import { queryOptions } from '@tanstack/react-query';
import type { SessionOutline } from '../../lib/api/session.ts';
import { get, sessionPath } from '../_api/client.ts';

/** A session's whole outline. Once it has one, it fetches only the rows that changed. */
export const outlineQuery = (id: string) =>
  queryOptions({
    queryKey: ['outline', id],
    meta: { sessionId: id },
    async queryFn({ client, queryKey }): Promise<SessionOutline> {
      const known = client.getQueryData<SessionOutline>(queryKey);
      const { turns, from, version } = await get<SessionOutline>(sessionPath(id, '/outline'), {
        since: known?.version,
      });
      return { turns: [...(known?.turns.slice(0, from - 1) ?? []), ...turns], from: 1, version };
    },
  });
