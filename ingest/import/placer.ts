import pLimit from 'p-limit';
import type { Store } from '../../db/store.ts';
import type { Summary } from '../../lib/api/session.ts';
import { distinct } from '../../lib/collections.ts';
import { unpack } from '../../lib/pack/pack.ts';
import type { StoredEvent } from '../../lib/pack/stored-event.ts';
import { MINUTE } from '../../lib/units.ts';
import { newSession, type Placement, type PlaceRequest } from './destination.ts';
import { DEFAULT_EXPERIMENT_EVENT } from './runs.ts';
import { sessionsFor } from './stored-sessions.ts';
import { compareTranscripts, type StoredTranscript, storedTranscript } from './transcript.ts';

/** An import that has not stored a conversation by then has been stopped. */
const RESERVED_FOR = 3 * MINUTE;

/** What an id is in use for. */
interface Occupant {
  experiment: string | null;
  hasTurns: boolean;
  hasDefaultExperiment(): Promise<boolean>;
  transcript(): Promise<StoredTranscript | undefined>;
}

type Occupants = Map<string, Occupant>;

function defaultExperimentIn(events: StoredEvent[]) {
  const event = events.find(({ id }) => id === DEFAULT_EXPERIMENT_EVENT)?.read();
  if (event?.type === 'skeleton') return event.step.experiment;
  return event?.type === 'turn' ? event.record.experiment : undefined;
}

async function experimentOf(occupant: Occupant, wanted: string | undefined): Promise<Placement['experiment']> {
  if (occupant.experiment === null) return 'none';
  if (await occupant.hasDefaultExperiment()) return 'default';
  return occupant.experiment === wanted ? 'wanted' : 'other';
}

/** Undefined if the occupant is another conversation. */
async function storedShare(occupant: Occupant, { transcript, isByContent }: PlaceRequest) {
  // A file's own id may come with more each time.
  if (!transcript) return isByContent ? 'same' : 'less';
  const stored = await occupant.transcript();
  if (stored) return compareTranscripts(stored, transcript);
  return occupant.hasTurns ? undefined : 'less';
}

/** The first session that holds the run and may be in its experiment, else the first free id. */
async function choose(request: PlaceRequest, occupants: Occupants): Promise<Placement> {
  let elsewhere: Placement | undefined;
  for (const id of request.ids) {
    const occupant = occupants.get(id);
    const stored = occupant && (await storedShare(occupant, request));
    if (!occupant || !stored) continue;
    const experiment = await experimentOf(occupant, request.experiment);
    const placement: Placement = { id, stored, experiment, isCopy: false };
    if (experiment !== 'other' || request.experiment === undefined) return placement;
    elsewhere ??= placement;
  }
  const free = request.ids.find((id) => !occupants.has(id));
  if (free !== undefined) return { ...newSession(free), isCopy: elsewhere !== undefined };
  // The last id comes from the whole content, so its session is this run, however it was redacted.
  return elsewhere ?? newSession(request.ids.at(-1) ?? request.ids[0]);
}

/** Decides which session each run of an import belongs in, so that none is doubled or overwritten. */
export class Placer {
  private readonly oneAtATime = pLimit(1);
  /** Conversations that have a place and are not stored yet, by project and id. */
  private readonly reserved = new Map<string, { occupant: Occupant; until: number }>();

  constructor(
    private readonly store: Pick<Store, 'upkeep' | 'sessions'>,
    private readonly now: () => number = Date.now,
  ) {}

  place(project: string, requests: PlaceRequest[]): Promise<Placement[]> {
    return this.oneAtATime(async () => {
      const occupants = await this.occupantsOf(project, distinct(requests.flatMap(({ ids }) => ids)));
      const placements: Placement[] = [];
      for (const request of requests) {
        const placement = await choose(request, occupants);
        placements.push(placement);
        this.reserve(project, request, placement, occupants);
      }
      return placements;
    });
  }

  /** Call once the store has been given the events of these sessions, whether or not it took them. */
  release(project: string, ids: Iterable<string>): void {
    for (const id of ids) this.reserved.delete(`${project} ${id}`);
  }

  private reserve(project: string, request: PlaceRequest, { id, stored }: Placement, occupants: Occupants): void {
    const { transcript, experiment } = request;
    if (!transcript || stored === 'more') return;
    const occupant: Occupant = {
      experiment: experiment ?? occupants.get(id)?.experiment ?? null,
      hasTurns: true,
      hasDefaultExperiment: async () => false,
      transcript: async () => ({ form: 'exact', items: transcript.exact }),
    };
    occupants.set(id, occupant);
    this.reserved.set(`${project} ${id}`, { occupant, until: this.now() + RESERVED_FOR });
  }

  private async occupantsOf(project: string, ids: string[]): Promise<Occupants> {
    for (const [key, { until }] of this.reserved) if (until < this.now()) this.reserved.delete(key);
    // Read before catching up: what is released later than this is not filed by it.
    const reserved = ids.map((id) => [id, this.reserved.get(`${project} ${id}`)?.occupant] as const);
    await this.store.upkeep.catchUp();
    const occupants: Occupants = new Map();
    for await (const session of sessionsFor(this.store, project, ids)) {
      const occupant = this.storedOccupant(project, session);
      for (const id of [session.id, ...session.traceIds]) occupants.set(id, occupant);
    }
    for (const [id, occupant] of reserved) if (occupant) occupants.set(id, occupant);
    return occupants;
  }

  private storedOccupant(project: string, { id, experiment, turnCount }: Summary): Occupant {
    const events = async () => unpack((await this.store.sessions.getPack(project, id)).packed);
    return {
      experiment,
      hasTurns: turnCount > 0,
      hasDefaultExperiment: async () => defaultExperimentIn(await events()) === experiment,
      transcript: async () => storedTranscript(await events()),
    };
  }
}
