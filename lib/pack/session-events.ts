import { PackReader } from './pack.ts';
import type { StoredEvent } from './stored-event.ts';

/** One of the packs that a session is stored as. */
export interface Part {
  packed: string;
  /** It copies text from the parts before it. */
  continues: boolean;
}

/** A session's events, read from its parts. Of two with one id, the later counts, in the place of the earlier. */
export class SessionEvents {
  readonly byId = new Map<string, StoredEvent>();
  packedLength = 0;
  private reader = new PackReader();

  constructor(parts: readonly Part[] = []) {
    this.read(parts);
  }

  /** Returns the events that these parts add or replace. */
  read(parts: readonly Part[]): StoredEvent[] {
    const added = new Map<string, StoredEvent>();
    for (const { packed, continues } of parts) {
      if (!continues) this.reader = new PackReader();
      this.packedLength += packed.length;
      for (const event of this.reader.read(packed)) added.set(event.id, event);
    }
    for (const [id, event] of added) this.byId.set(id, event);
    return [...added.values()];
  }

  /** About how many bytes of memory they take once they are assembled. */
  get footprint(): number {
    return 3 * this.packedLength + 2000 * (this.byId.size + 1);
  }
}
