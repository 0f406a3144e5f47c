import type { Summary } from '../../lib/api/session.ts';

export interface ListRow {
  session: Summary;
  /** It was deleted or no longer matches, and only keeps its place. */
  gone: boolean;
}

/** The rows that the server lists now, as far as they are loaded. */
export interface Listing {
  sessions: Summary[];
  sort: string;
  complete: boolean;
}

const SORT_VALUES: Record<string, (session: Summary) => number | null> = {
  started: ({ startedAt }) => Date.parse(startedAt),
  cost: ({ costUsd }) => costUsd,
  latency: ({ latencyMs }) => latencyMs,
  tokens: ({ tokens }) => tokens.input + tokens.output,
  turns: ({ turnCount }) => turnCount,
};

/** Whether the loaded rows reach past this session's place, so that it would be among them if it were still listed. */
function reachesPast({ sessions, sort, complete }: Listing, session: Summary): boolean {
  const last = sessions.at(-1);
  const sortValue = SORT_VALUES[sort.replace(/^-/, '')];
  if (complete || !last || !sortValue) return true;
  const own = sortValue(session);
  const edge = sortValue(last);
  return own !== null && edge !== null && (sort.startsWith('-') ? own > edge : own < edge);
}

/**
 * Brings the rows on show up to date without moving one. Sessions that follow them are added, and those that would
 * push one down are only counted. `pushedOut` says that arrivals have pushed some past the pages that are loaded.
 */
export function steadyRows(shown: ListRow[], listing: Listing) {
  const { sessions } = listing;
  const places = new Map(sessions.map(({ id }, place) => [id, place]));
  const lastListed = shown.findLastIndex(({ session }) => places.has(session.id));
  const kept = shown.map(({ session, gone }, position): ListRow => {
    const listed = sessions[places.get(session.id) ?? -1];
    if (listed) return { session: listed, gone: false };
    return { session, gone: gone || position < lastListed || reachesPast(listing, session) };
  });
  if (kept.every(({ gone }) => gone)) return { rows: rowsOf(listing), arrivals: 0, pushedOut: false };

  const pushedOut = kept.slice(lastListed + 1).some(({ gone }) => !gone);
  const shownIds = new Set(shown.map(({ session }) => session.id));
  const isNew = ({ id }: Summary) => !shownIds.has(id);
  const end = pushedOut ? sessions.length : (places.get(shown[lastListed]?.session.id ?? '') ?? 0);
  const following = rowsOf({ sessions: sessions.slice(end).filter(isNew) });
  return { rows: [...kept, ...following], arrivals: sessions.slice(0, end).filter(isNew).length, pushedOut };
}

export const rowsOf = ({ sessions }: Pick<Listing, 'sessions'>) =>
  sessions.map((session): ListRow => ({ session, gone: false }));
