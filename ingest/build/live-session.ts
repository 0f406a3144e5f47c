import { type Delta, titleOnly } from '../../db/sessions/change.ts';
import { type AssemblyOptions, SessionAssembler, type Statement } from '../../lib/assembly/assemble.ts';
import { type Digest, digest } from '../../lib/assembly/digest.ts';
import { IndexedTexts, losesText } from '../../lib/assembly/indexed-text.ts';
import type { FeedbackEvent } from '../../lib/model/events.ts';
import type { Session } from '../../lib/model/session.ts';
import { PackWriter } from '../../lib/pack/pack.ts';
import { SessionEvents } from '../../lib/pack/session-events.ts';
import { inCanonicalOrder, type StoredEvent, storedEvent } from '../../lib/pack/stored-event.ts';
import { StoredRows } from './stored-rows.ts';

export interface Build {
  options: AssemblyOptions;
  /** The events put into `events` since the last build. */
  added?: ReadonlyMap<string, StoredEvent>;
  /** One of them took the place of an earlier version. */
  replaced?: boolean;
  /** Store all the events as one pack, in place of adding a part. */
  repack?: boolean;
  /** A pack of just these events, if there is one already. */
  readyPack?: string;
  /** The search index is to hold only its `title`; or its content, to which the new texts `add`, or which they all `replace`. */
  search: 'title' | 'add' | 'replace';
}

const NONE: ReadonlyMap<string, StoredEvent> = new Map();

/**
 * A session in memory, with what its events said and what is stored of it, so that a build reads and writes only what
 * is new. It is valid only while each build's delta has been saved: after a failure, make another from the store.
 */
export class LiveSession {
  private assembler: SessionAssembler | undefined;
  private writer: PackWriter | undefined;
  private texts: IndexedTexts | undefined;
  private readonly rows = new StoredRows();
  /** Feedback on a turn that is known only by its number so far. */
  private readonly unbound = new Map<string, FeedbackEvent>();

  constructor(readonly events = new SessionEvents()) {}

  /** Call when events have left it. */
  forgetReading(): void {
    this.assembler = undefined;
    this.texts = undefined;
    this.unbound.clear();
  }

  build(build: Build): { digest: Digest; delta: Delta } {
    const { added = NONE, repack = false, readyPack } = build;
    const isFirstRead = !this.assembler;
    const assembler = this.assembler ?? new SessionAssembler();
    this.assembler = assembler;
    const continues = !repack && this.writer !== undefined;
    const writer = (continues && this.writer) || new PackWriter();
    const fresh: Statement[] = [];
    let hasLostText = isFirstRead && build.replaced === true;
    // One pass, because an event with its whole history is far larger than its pack and should be expanded once.
    for (const stored of inCanonicalOrder((isFirstRead || repack ? this.events.byId : added).values())) {
      const event = stored.read();
      const isAdded = added.has(stored.id);
      if (readyPack === undefined && (isAdded || repack)) writer.add(event);
      if (!isAdded && !isFirstRead) continue;
      const before = assembler.statements.get(stored.id);
      const statement = assembler.add(stored, event);
      hasLostText ||= before !== undefined && losesText(before, statement);
      if (isAdded) fresh.push(statement);
      if (event.type !== 'feedback') continue;
      if (event.turn !== undefined && event.turnId === undefined) this.unbound.set(event.id, event);
      else this.unbound.delete(event.id);
    }
    const session = assembler.finish(build.options);
    const bound = this.bindFeedback(session, assembler);
    // A first pack holds one version of each event.
    if (bound.length > 0 && repack) return this.build({ ...build, added: NONE, readyPack: undefined });
    for (const event of bound) writer.add(event);

    const isWritten = repack || added.size + bound.length > 0;
    const pack = isWritten ? { packed: readyPack ?? writer.flush(), continues, replace: repack } : undefined;
    if (pack) {
      this.writer = readyPack === undefined ? writer : undefined;
      this.events.packedLength = (repack ? 0 : this.events.packedLength) + pack.packed.length;
    }
    const summary = digest(session, this.events);
    const search =
      build.search === 'title' || !summary.listed
        ? this.indexTitle(summary)
        : this.indexContent(assembler, fresh, build.search === 'replace' || repack || hasLostText);
    return {
      digest: summary,
      delta: { pack, search, facets: this.rows.facets(summary.facets), calls: this.rows.calls(session) },
    };
  }

  /** Ties feedback on "turn 3" to that turn's id, which a late span cannot change. Returns the new versions. */
  private bindFeedback({ turns }: Session, assembler: SessionAssembler): FeedbackEvent[] {
    const bound: FeedbackEvent[] = [];
    for (const [id, feedback] of this.unbound) {
      const turn = turns[(feedback.turn ?? 0) - 1];
      if (!turn) continue;
      const event = { ...feedback, turnId: turn.stepIds[0] };
      const stored = storedEvent(event);
      this.events.byId.set(id, stored);
      assembler.add(stored, event);
      this.unbound.delete(id);
      bound.push(event);
    }
    return bound;
  }

  private indexTitle({ figures }: Digest): Delta['search'] {
    this.texts = undefined;
    return titleOnly(figures.title);
  }

  private indexContent({ statements }: SessionAssembler, fresh: Statement[], replace: boolean): Delta['search'] {
    if (replace) {
      this.texts = new IndexedTexts();
      return { text: this.texts.add(statements.values()), replace };
    }
    if (!this.texts) {
      const unindexed = new Set(fresh.map(({ id }) => id));
      this.texts = new IndexedTexts();
      this.texts.add([...statements.values()].filter(({ id }) => !unindexed.has(id)));
    }
    return { text: this.texts.add(fresh), replace };
  }
}
