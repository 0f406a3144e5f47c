import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, gt, like, lte, or } from 'drizzle-orm';
import { SECOND } from '../../lib/units.ts';
import type { Context } from '../context.ts';
import { conflictOn, deleteFrom, insertInto, select } from '../sql/db.ts';
import { leases } from './tables.ts';

const LEASE_MS = 15 * SECOND;
const ASK_AGAIN_MS = 100;

export async function acquireLease({ db, now }: Context, name: string, holder: string, ms: number): Promise<boolean> {
  const lease = { holder, endsAt: now() + ms };
  const isFree = or(eq(leases.holder, holder), lte(leases.endsAt, now()));
  const taken = await db.all(
    insertInto(leases)
      .values({ name, ...lease })
      .onConflictDoUpdate({ target: conflictOn(leases.name), set: lease, setWhere: isFree })
      .returning(),
  );
  return taken.length > 0;
}

export async function releaseLease({ db }: Context, name: string, holder: string): Promise<void> {
  await db.run(deleteFrom(leases).where(and(eq(leases.name, name), eq(leases.holder, holder))));
}

/** Does `work` unless another server is at it, or after waiting for that. The lease saves effort; it guards no data. */
export async function underLease(
  context: Context,
  { name, holder, taken }: { name: string; holder: string; taken: 'wait' | 'skip' },
  work: () => Promise<void>,
): Promise<boolean> {
  if (!context.backend.shared) return work().then(() => true);
  const acquire = () => acquireLease(context, name, holder, LEASE_MS);
  while (!(await acquire())) {
    if (taken === 'skip') return false;
    await sleep(ASK_AGAIN_MS);
  }
  const renewal = setInterval(() => acquire().catch(() => {}), LEASE_MS / 3);
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewal);
    await releaseLease(context, name, holder).catch(() => {});
  }
}

/** The holders of the leases whose names begin so, in order. */
export async function holdersOf({ db, now }: Context, prefix: string): Promise<string[]> {
  const current = and(like(leases.name, `${prefix}%`), gt(leases.endsAt, now()));
  return (await db.all(select().from(leases).where(current).orderBy(leases.holder))).map(({ holder }) => holder);
}

/** Servers that were killed leave these behind. */
export async function removeEndedLeases({ db, now }: Context): Promise<void> {
  await db.run(deleteFrom(leases).where(lte(leases.endsAt, now())));
}
