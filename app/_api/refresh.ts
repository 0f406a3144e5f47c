import type { Query, QueryClient } from '@tanstack/react-query';
import type { SessionPage } from '../../lib/api/session.ts';
import { fieldTerm } from '../../lib/query/write.ts';
import { get, hasStatus } from './client.ts';
import type { ChangedIds } from './pace-changes.ts';
import { detailQuery } from './queries.ts';

/** Every query is fetched again when a session changes, unless it opts out with `meta: { live: false }`. */
export const isLive = ({ meta }: Query) => meta?.live !== false;

/** A query about one session says so with `meta: { sessionId }`. */
const sessionIdOf = ({ meta }: Query) => (typeof meta?.sessionId === 'string' ? meta.sessionId : undefined);

/** Changes name a renamed session by its new id alone. Only one named after its trace can be renamed. */
async function hasChanged(client: QueryClient, id: string, changed: ReadonlySet<string>): Promise<boolean> {
  const detail = client.getQueryCache().find({ queryKey: detailQuery(id).queryKey });
  const session = client.getQueryData(detailQuery(id).queryKey)?.session;
  if (!session || changed.has(id) || changed.has(session.id)) return true;
  if (!session.traceIds.includes(session.id)) return false;
  if (!detail?.isActive()) return true;
  const listed = await get<SessionPage>('/api/sessions', { q: fieldTerm('id', session.id) }).catch(() => null);
  return !listed?.sessions.length;
}

/** Fetches again what the changes may have touched, and whatever failed while the server was away. */
export async function refresh(client: QueryClient, changed: ChangedIds): Promise<void> {
  const live = client.getQueryCache().findAll({ predicate: isLive });
  const untouched = new Set<string | undefined>();
  for (const id of new Set(live.map(sessionIdOf))) {
    if (changed && id !== undefined && !(await hasChanged(client, id, changed))) untouched.add(id);
  }
  const predicate = (query: Query) => {
    const { error } = query.state;
    if (hasStatus(error, 0)) return true;
    // A query that was refused will be refused again.
    if (hasStatus(error, 400) || untouched.has(sessionIdOf(query))) return false;
    return isLive(query);
  };
  // A request under way may predate the change, and restarting it could starve a slow one, so it ends first.
  const underWay = client.getQueryCache().findAll({ predicate, fetchStatus: 'fetching' });
  await Promise.allSettled(underWay.map(({ promise }) => promise));
  await client.invalidateQueries({ predicate });
}
