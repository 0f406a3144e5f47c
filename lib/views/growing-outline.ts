import { hash } from 'node:crypto';
import type { SessionOutline, TurnOutline } from '../api/session.ts';
import { sharedLength } from '../collections.ts';
import type { Session } from '../model/session.ts';
import { outlineOf } from './turns.ts';

/*
 * A version names the outline's first rows at a few lengths, as `length.hash` joined by `~`. It follows from the rows
 * alone, so any server can tell from it how many of a client's rows are still right.
 */

/** How many turns at the front of two sessions give the same rows. */
function unchangedTurns(before: Session, after: Session): number {
  if (before.runs[0]?.start !== after.runs[0]?.start) return 0;
  let count = 0;
  for (const [position, { turns }] of after.runs.entries()) {
    const old = before.runs[position]?.turns ?? [];
    const shared = sharedLength(old, turns);
    count += shared;
    if (shared < Math.max(old.length, turns.length)) break;
  }
  return count;
}

/** The outline of one session, kept up as the session changes. */
export class GrowingOutline {
  private session: Session | undefined;
  private rows: TurnOutline[] = [];
  /** For each row, a hash of it and all before it. */
  private hashes: string[] = [];

  /** The rows from the first that may differ from those of the version `since`. */
  of(session: Session, since = ''): SessionOutline {
    if (session !== this.session) this.update(session);
    let kept = 0;
    for (const mark of since.split('~')) {
      const length = Number.parseInt(mark, 10);
      if (length > kept && length <= this.rows.length && mark === this.markAt(length)) kept = length;
    }
    const marks: string[] = [];
    // Changes are mostly near the end, so the marks lie closest there.
    for (let back = 0; back < this.rows.length; back = back * 4 || 1) marks.push(this.markAt(this.rows.length - back));
    return { turns: this.rows.slice(kept), from: kept + 1, version: marks.join('~') };
  }

  private markAt(length: number): string {
    return `${length}.${this.hashes[length - 1]}`;
  }

  private update(session: Session): void {
    const unchanged = this.session ? unchangedTurns(this.session, session) : 0;
    const rows = outlineOf(session, this.rows.slice(0, unchanged));
    const hashes = this.hashes.slice(0, unchanged);
    for (const row of rows.slice(unchanged))
      hashes.push(hash('sha256', (hashes.at(-1) ?? '') + JSON.stringify(row), 'base64url').slice(0, 12));
    this.session = session;
    this.rows = rows;
    this.hashes = hashes;
  }
}
