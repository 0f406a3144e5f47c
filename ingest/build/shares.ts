import { hash } from 'node:crypto';
import type { Context } from '../../db/context.ts';
import { acquireLease, holdersOf, releaseLease, removeEndedLeases } from '../../db/jobs/leases.ts';
import { SECOND } from '../../lib/units.ts';

const LEASE = 'builder ';
/** The others take over the share of a server that has been silent for this long. */
const LEASE_MS = 3 * SECOND;
const RENEW_MS = SECOND / 2;

/**
 * Shares sessions out among the servers on one database, so that each session has one builder, which keeps it in
 * memory. This only saves work: should two build the same session, one of them meets a `Conflict`.
 */
export class Shares {
  /** The servers that are building. On SQLite there is no other, and this is empty. */
  servers: string[] = [];
  private renewedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly context: Context,
    readonly server: string,
  ) {}

  /** Tells the others that this server is building, and learns who they are. */
  async renew(): Promise<void> {
    const { backend, now } = this.context;
    if (!backend.shared || now() - this.renewedAt < RENEW_MS) return;
    if (this.servers.length === 0) await removeEndedLeases(this.context);
    this.renewedAt = now();
    await acquireLease(this.context, LEASE + this.server, this.server, LEASE_MS);
    this.servers = await holdersOf(this.context, LEASE);
  }

  /** Rendezvous hashing: a session belongs to the server with the highest hash, so few move when a server comes or goes. */
  isOwn(session: string): boolean {
    if (this.servers.length <= 1) return true;
    const drawOf = (server: string) => hash('sha1', `${server} ${session}`);
    const own = drawOf(this.server);
    return this.servers.every((server) => drawOf(server) <= own);
  }

  async leave(): Promise<void> {
    if (this.servers.length > 0) await releaseLease(this.context, LEASE + this.server, this.server);
  }
}
