import { TurnreelError } from '../../lib/errors.ts';
import { unpack } from '../../lib/pack/pack.ts';
import { assemble } from '../../lib/session/assemble.ts';
import type { Session, SessionTurn } from '../../lib/session/model.ts';
import type { Context } from '../context.ts';
import type { SessionRow } from '../sql/tables.ts';
import { packOf } from './lookup.ts';

/** The viewer asks many times for the session it shows. */
const SESSIONS_KEPT = 4;

/** Sessions assembled from their packs, the latest few remembered. */
export class AssembledSessions {
  private readonly recent = new Map<string, Promise<Session>>();

  constructor(private readonly context: Context) {}

  async of(row: SessionRow): Promise<Session> {
    const project = await this.context.projects.load(this.context.db, row.project);
    // Keys and revisions come again after a database is restored, so they alone do not name a version.
    const version = JSON.stringify([row.project, row.id, row.revision, row.lastEventAt, project.version]);
    const session =
      this.recent.get(version) ??
      packOf(this.context, row).then((packed) => assemble(unpack(packed), project.assemblyOf(row)));
    this.recent.delete(version);
    this.recent.set(version, session);
    for (const old of [...this.recent.keys()].slice(0, -SESSIONS_KEPT)) this.recent.delete(old);
    session.catch(() => this.recent.delete(version));
    return session;
  }
}

export function turnAt({ turns }: Session, index: number): SessionTurn {
  const turn = turns[index - 1];
  if (turn) return turn;
  throw new TurnreelError('not_found', `There is no turn ${index}: this session has ${turns.length}, numbered from 1.`);
}
