import type { Store } from '../../db/store.ts';
import type { Summary } from '../../lib/api/session.ts';
import { distinct } from '../../lib/collections.ts';
import { countOf } from '../../lib/figures.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { anyOf, boundTerm, fieldTerm } from '../../lib/query/write.ts';
import { compareText, excerpt } from '../../lib/text.ts';
import type { Receipt, ReceiptRequest } from './destination.ts';
import { mayBeTrace, sessionsFor } from './stored-sessions.ts';

/** Up to this many, ids make the plainest query. */
const FEW_IDS = 3;
/** Within the limits of a query, with room for the terms that a reader adds. */
const MOST_IDS = 150;
const LONGEST_QUERY = 3500;

const NO_PINS = 'An ingest key cannot pin a session. To keep pins, import with an admin key.';

type ReceiptStore = Pick<Store, 'upkeep' | 'sessions' | 'editor' | 'reports'>;
type Imported = Pick<Summary, 'id' | 'startedAt' | 'agent' | 'experiment' | 'pinned'> & { isImport: boolean };

export interface Rights {
  mayRead: boolean;
  mayReview: boolean;
}

function shared(sessions: Imported[], field: 'agent' | 'experiment'): string | null {
  const value = sessions[0]?.[field] ?? null;
  return sessions.every((session) => session[field] === value) ? value : null;
}

function sharedTerm(sessions: Imported[], field: 'agent' | 'experiment'): string[] {
  const value = shared(sessions, field);
  return value === null ? [] : [fieldTerm(field, value)];
}

/** The shortest query that finds just these sessions. Failing that, a narrow one that finds them among others. */
async function queryFor(store: ReceiptStore, project: string, sessions: Imported[]): Promise<string> {
  const byId = anyOf(sessions.slice(0, MOST_IDS).map(({ id }) => fieldTerm('id', id)));
  const idsFit = sessions.length <= MOST_IDS && byId.length <= LONGEST_QUERY;
  if (idsFit && sessions.length <= FEW_IDS) return byId;
  const inExperiment = sharedTerm(sessions, 'experiment');
  const times = sessions.map(({ startedAt }) => startedAt).sort(compareText);
  const narrow = [
    ...(sessions.every(({ isImport }) => isImport) ? ['kept:import'] : []),
    ...inExperiment,
    ...sharedTerm(sessions, 'agent'),
    boundTerm('started', '>=', times[0] ?? ''),
    boundTerm('started', '<=', times.at(-1) ?? ''),
  ].join(' ');
  for (const query of [...inExperiment, narrow]) {
    if ((await store.reports.stats(project, parseQuery(query))).sessions === sessions.length) return query;
  }
  return idsFit ? byId : narrow;
}

function whyUnlisted(ids: string[]): string[] {
  const traces = ids.filter(mayBeTrace).length;
  const others = ids.length - traces;
  const noSession = 'made no session: a session needs a model, tool or agent span, or a session id';
  return [
    ...(traces > 0 ? [`${countOf(traces, 'trace')} ${noSession}.`] : []),
    ...(others > 0 ? [`Feedback waits for ${countOf(others, 'session')} that Turnreel does not have yet.`] : []),
  ];
}

function whyNotRenamed(sessions: Imported[], wanted: string | undefined, { mayRead }: Rights): string[] {
  const outside = sessions.flatMap(({ experiment }) =>
    experiment === null || experiment === wanted ? [] : experiment,
  );
  if (wanted === undefined || outside.length === 0) return [];
  const names = mayRead ? ` ("${excerpt(distinct(outside).join('", "'), 200)}")` : '';
  const kept = `${countOf(outside.length, 'session')} did not move to "${excerpt(wanted, 100)}"`;
  const cure = 'Delete the sessions and import again or, if the file itself names an experiment, change it there.';
  return [`${kept}: an experiment that was named${names} never loses a run. ${cure}`];
}

/** Ends an import: pins what the file pinned, and says what the store now lists of it. */
export async function finishImport(
  store: ReceiptStore,
  project: string,
  request: ReceiptRequest,
  rights: Rights,
): Promise<Receipt> {
  await store.upkeep.catchUp();
  const found = new Map<string, Imported>();
  const unlisted = new Set(request.ids);
  for await (const session of sessionsFor(store, project, request.ids)) {
    const { id, startedAt, agent, experiment, pinned, keptFor, traceIds } = session;
    found.set(id, { id, startedAt, agent, experiment, pinned, isImport: keptFor.includes('import') });
    for (const name of [id, ...traceIds]) unlisted.delete(name);
  }
  const toPin = request.pinned.filter((id) => found.get(id)?.pinned === false);
  if (rights.mayReview) for (const id of toPin) await store.editor.setPinned(project, id, true);
  const sessions = [...found.values()];
  return {
    sessions: sessions.length,
    query: rights.mayRead && sessions.length > 0 ? await queryFor(store, project, sessions) : null,
    experiment: rights.mayRead ? shared(sessions, 'experiment') : null,
    notices: whyUnlisted([...unlisted]),
    refusals: [
      ...whyNotRenamed(sessions, request.experiment, rights),
      ...(toPin.length > 0 && !rights.mayReview ? [NO_PINS] : []),
    ],
  };
}
