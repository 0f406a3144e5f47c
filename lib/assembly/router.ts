import { isAnonymousRecord, type StoredEvent, supersedes } from '../pack/stored-event.ts';
import { routeTrace } from './routing.ts';

/** Where some events go: to a named session, or to wherever their trace leads. */
export interface Address {
  kind: 'session' | 'trace';
  id: string;
}

export interface StoredSessions {
  /** A session's events by id, which the router changes in place. None for a session that does not exist. */
  eventsOf(sessionId: string): Promise<Map<string, StoredEvent>>;
  sessionsHolding(traceId: string): string[];
}

/** A session, and what routing has done to it. A resend does nothing. */
export class RoutedSession {
  /** The events that it gained, or got a new version of. */
  readonly added = new Map<string, StoredEvent>();
  /** One of `added` took the place of an earlier version. */
  replaced = false;
  /** A late id moved some of its events to another session. */
  lost = false;
  /** The agent sent an event that is new to the store. Feedback does not count. */
  grew = false;
  imported = false;
  /** Records that were taken for resends, although the agent may have meant them anew. */
  resentRecords = 0;
  /** The sessions that a late id took its events from. */
  readonly takenFrom = new Set<string>();

  constructor(
    readonly id: string,
    readonly events: Map<string, StoredEvent>,
  ) {}

  put(event: StoredEvent): void {
    this.replaced ||= this.events.has(event.id);
    this.events.set(event.id, event);
    this.added.set(event.id, event);
  }

  moveFrom(source: RoutedSession, eventId: string): void {
    source.events.delete(eventId);
    source.added.delete(eventId);
    source.lost = true;
    this.takenFrom.add(source.id);
  }
}

interface Placed {
  event: StoredEvent;
  holder?: RoutedSession;
  isNew: boolean;
}

/** Sorts new events into the sessions of one project, in memory. */
export class SessionRouter {
  readonly opened = new Map<string, RoutedSession>();

  constructor(private readonly stored: StoredSessions) {}

  /** Takes each address at most once, and returns the sessions that gained events. With none, it routes a trace anew. */
  async add({ kind, id }: Address, arrived: readonly StoredEvent[], imported: boolean): Promise<Set<RoutedSession>> {
    const holders: RoutedSession[] = [];
    for (const holderId of kind === 'session' ? [id] : this.stored.sessionsHolding(id))
      holders.push(await this.open(holderId));
    const placed = new Map<string, Placed>();
    const resent: StoredEvent[] = [];
    for (const event of arrived) {
      const holder = holders.find(({ events }) => events.has(event.id));
      const known = placed.get(event.id)?.event ?? holder?.events.get(event.id);
      if (!known || supersedes(event, known)) placed.set(event.id, { event, holder, isNew: true });
      else if (!imported && isAnonymousRecord(event)) resent.push(event);
    }

    const [only] = holders;
    const followsSuit = ({ event, holder }: Placed) => !holder && (event.sessionId ?? only?.id) === only?.id;
    // While a trace goes on under the id that it has, its earlier events stay put and need not be looked at.
    const staysPut =
      kind === 'session' || (holders.length === 1 && arrived.length > 0 && [...placed.values()].every(followsSuit));
    const all = staysPut ? [...placed.values()] : wholeTrace(id, holders, placed);
    const route =
      only && staysPut
        ? () => only.id
        : routeTrace(
            id,
            all.map(({ event }) => event),
          );
    const gainers = new Set<RoutedSession>();
    for (const { event, holder, isNew } of all) {
      const sessionId = route(event.id);
      if (!isNew && holder?.id === sessionId) continue;
      const target = this.opened.get(sessionId) ?? (await this.open(sessionId));
      if (holder && holder !== target) target.moveFrom(holder, event.id);
      target.put(event);
      target.grew ||= isNew && event.type !== 'feedback';
      target.imported ||= imported;
      gainers.add(target);
    }
    for (const event of resent) (await this.open(route(event.id))).resentRecords++;
    return gainers;
  }

  async open(id: string): Promise<RoutedSession> {
    const session = this.opened.get(id) ?? new RoutedSession(id, await this.stored.eventsOf(id));
    this.opened.set(id, session);
    return session;
  }
}

/** The stored events of a trace, and then those that have just arrived. */
function wholeTrace(traceId: string, holders: RoutedSession[], arrived: Map<string, Placed>): Placed[] {
  const all = new Map<string, Placed>();
  for (const holder of holders) {
    for (const event of holder.events.values()) {
      if (event.traceId === traceId) all.set(event.id, { event, holder, isNew: false });
    }
  }
  for (const [id, placed] of arrived) all.set(id, placed);
  return [...all.values()];
}
