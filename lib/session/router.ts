import { isAnonymousRecord, type StoredEvent, supersedes } from '../events/stored.ts';
import { routeTrace } from './routing.ts';

/** Where a batch of events goes: to a named session, or to wherever their trace leads. */
export interface Address {
  kind: 'session' | 'trace';
  id: string;
}

export interface StoredSessions {
  /** No events for a session that does not exist. */
  eventsOf(sessionId: string): Promise<StoredEvent[]>;
  sessionsHolding(traceId: string): Promise<string[]>;
}

export interface SessionFile {
  id: string;
  events: Map<string, StoredEvent>;
  /** It gained, lost or replaced an event. A resend changes nothing. */
  changed: boolean;
  /** The agent sent an event that is new to the store. Feedback does not count. */
  grew: boolean;
  /** Records that were taken for resends although the agent may have meant them anew. */
  resentRecords: number;
  imported: boolean;
  /** The sessions that a late id took its events from. */
  takenFrom: Set<string>;
}

/** Files new events into the sessions of one project, in memory; the store then writes those that changed. */
export class Filing {
  private readonly files = new Map<string, SessionFile>();
  private readonly stored: StoredSessions;

  constructor(stored: StoredSessions) {
    this.stored = stored;
  }

  /** Takes each address at most once, and returns the sessions it concerned. */
  async add({ kind, id }: Address, arrived: readonly StoredEvent[], imported: boolean): Promise<SessionFile[]> {
    const holders: SessionFile[] = [];
    for (const sessionId of kind === 'session' ? [id] : await this.stored.sessionsHolding(id)) {
      holders.push(await this.open(sessionId));
    }
    const known = new Map<string, { event: StoredEvent; file?: SessionFile; isNew?: boolean }>();
    const resent: StoredEvent[] = [];
    for (const file of holders) {
      for (const event of file.events.values()) {
        if (kind === 'session' || event.traceId === id) known.set(event.id, { event, file });
      }
    }
    for (const event of arrived) {
      const before = known.get(event.id);
      if (!before || supersedes(event, before.event)) known.set(event.id, { event, file: before?.file, isNew: true });
      else if (!imported && isAnonymousRecord(event)) resent.push(event);
    }

    const entries = [...known.values()];
    const route =
      kind === 'session'
        ? () => id
        : routeTrace(
            id,
            entries.map(({ event }) => event),
          );
    const concerned = new Set(holders);
    for (const { event, file, isNew } of entries) {
      const sessionId = route(event.id);
      if (!isNew && file?.id === sessionId) continue;
      const target = this.files.get(sessionId) ?? (await this.open(sessionId));
      if (file && file !== target) {
        file.events.delete(event.id);
        file.changed = true;
        target.takenFrom.add(file.id);
      }
      target.events.set(event.id, event);
      target.changed = true;
      target.grew ||= isNew === true && event.type !== 'feedback';
      target.imported ||= imported;
      concerned.add(target);
    }
    for (const event of resent) (await this.open(route(event.id))).resentRecords++;
    return [...concerned];
  }

  changed(): SessionFile[] {
    return [...this.files.values()].filter((file) => file.changed || file.resentRecords > 0);
  }

  async open(id: string): Promise<SessionFile> {
    let file = this.files.get(id);
    if (!file) {
      const events = new Map((await this.stored.eventsOf(id)).map((event) => [event.id, event]));
      file = { id, events, changed: false, grew: false, resentRecords: 0, imported: false, takenFrom: new Set() };
      this.files.set(id, file);
    }
    return file;
  }
}
