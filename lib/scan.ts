import { sharedLength } from './collections.ts';

/** How far from its end a list can change without being scanned anew. Undo steps take memory, and a short scan is quick. */
const rewindLimit = (length: number) => Math.min(256, Math.max(8, length >> 4));

type Undo = () => void;

/** A scan makes every change to its state through this, so that the change can be taken back. */
export class UndoLog {
  undos: Undo[] | undefined;

  onRewind(undo: Undo): void {
    this.undos?.push(undo);
  }

  set<T, K extends keyof T>(target: T, key: K, value: T[K]): void {
    const before = target[key];
    target[key] = value;
    this.undos?.push(() => {
      target[key] = before;
    });
  }

  put<K, V>(map: Map<K, V>, key: K, value: V): void {
    const before = map.get(key);
    map.set(key, value);
    this.undos?.push(() => (before === undefined ? map.delete(key) : map.set(key, before)));
  }
}

/** Makes the function that takes each item in order, and pushes what it finds to `found`. */
export type Scanner<Item, Found> = (found: Found[], undoLog: UndoLog) => (item: Item) => void;

interface Progress<Item, Found> {
  items: readonly Item[];
  found: Found[];
  take(item: Item): void;
  /** How to take back each of the last items. */
  recent: { foundBefore: number; undos: Undo[] }[];
}

/**
 * One pass over a list that mostly changes near its end. It goes on from the first item that differs from last time.
 * Items are compared by identity, so neither they nor a list may be changed once it has seen them.
 */
export class Scan<Item, Found> {
  private readonly undoLog = new UndoLog();
  private progress: Progress<Item, Found> | undefined;

  constructor(private readonly scanner: Scanner<Item, Found>) {}

  /** The result is valid until the next call. */
  over(items: readonly Item[]): readonly Found[] {
    const shared = sharedLength(this.progress?.items ?? [], items);
    const resumed = this.rewindTo(shared);
    const { found, take, recent } = resumed ?? this.start();
    const limit = rewindLimit(items.length);
    // Should an item throw, the next call begins anew.
    this.progress = undefined;
    for (let position = resumed ? shared : 0; position < items.length; position++) {
      const undos = items.length - position > limit ? undefined : [];
      if (undos) recent.push({ foundBefore: found.length, undos });
      this.undoLog.undos = undos;
      take(items[position] as Item);
    }
    this.progress = { items, found, take, recent: recent.slice(-limit) };
    return found;
  }

  private start(): Progress<Item, Found> {
    const found: Found[] = [];
    return { items: [], found, take: this.scanner(found, this.undoLog), recent: [] };
  }

  private rewindTo(length: number): Progress<Item, Found> | undefined {
    if (!this.progress) return undefined;
    const { items, found, recent } = this.progress;
    const kept = recent.length - (items.length - length);
    if (kept < 0) return undefined;
    for (const { foundBefore, undos } of recent.splice(kept).reverse()) {
      for (const undo of undos.reverse()) undo();
      found.length = foundBefore;
    }
    return this.progress;
  }
}
