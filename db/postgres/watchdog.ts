import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';

/** Time is counted in ticks, so that a thread that was busy or paused does not blame the database. */
const TICK_MS = 250;
const TICKS_BEFORE_PROBE = 4;
const TICKS_FOR_ANSWER = 12;

/**
 * `idle_in_transaction_session_timeout` misses a server that stalls half way through sending a statement or reading
 * a reply. This ends such a connection of Turnreel's, if another waits for its locks.
 */
const END_STALLED = `
  with own as (select * from pg_stat_activity where datname = current_database() and usename = current_user
    and application_name = current_setting('application_name'))
  select pg_terminate_backend(pid) from own
  where state = 'active' and wait_event in ('ClientRead', 'ClientWrite') and state_change < now() - interval '3s'
    and pid in (select unnest(pg_blocking_pids(pid)) from own where wait_event_type = 'Lock')`;

interface Call {
  ticks: number;
  abandon(error: Error): void;
}

const silence = () => new Error('it does not answer');

/**
 * Tells a frozen database from a slow query. While a call has waited for a second, it asks on a connection of its own.
 * If that gets no answer either, all calls fail, and new ones fail at once until there is one.
 */
export class Watchdog {
  private readonly calls = new Set<Call>();
  private isWatching = false;
  private isFrozen = false;
  private isClosed = false;

  constructor(private readonly config: pg.ClientConfig) {}

  /** `discard` gets a result that comes after its call was given up. */
  guard<T>(begin: () => Promise<T>, discard?: (late: T) => void): Promise<T> {
    if (this.isFrozen) return Promise.reject(silence());
    return new Promise((resolve, abandon) => {
      const call = { ticks: 0, abandon };
      const result = begin();
      this.calls.add(call);
      if (!this.isWatching) void this.watch();
      result.then(
        (value) => (this.calls.delete(call) ? resolve(value) : discard?.(value)),
        (error) => this.calls.delete(call) && abandon(error),
      );
    });
  }

  close(): void {
    this.isClosed = true;
  }

  private async watch(): Promise<void> {
    this.isWatching = true;
    while (!this.isClosed && (this.calls.size > 0 || this.isFrozen)) {
      if (!this.isFrozen) await sleep(TICK_MS, undefined, { ref: false });
      for (const call of this.calls) call.ticks++;
      if (!this.isFrozen && ![...this.calls].some(({ ticks }) => ticks >= TICKS_BEFORE_PROBE)) continue;
      this.isFrozen = !(await this.answers());
      for (const call of this.calls) {
        call.ticks = 0;
        if (this.isFrozen) call.abandon(silence());
      }
      if (this.isFrozen) this.calls.clear();
    }
    this.isWatching = false;
  }

  /** An error from the database, such as too many connections, still shows that it is not frozen. */
  private async answers(): Promise<boolean> {
    const client = new pg.Client(this.config).on('error', () => {});
    let ticker: NodeJS.Timeout | undefined;
    const answered = await new Promise<boolean>((resolve) => {
      let ticks = 0;
      ticker = setInterval(() => ++ticks === TICKS_FOR_ANSWER && resolve(false), TICK_MS);
      const heard = () => resolve(true);
      client
        .connect()
        .then(() => client.query(END_STALLED))
        .then(heard, heard);
    });
    clearInterval(ticker);
    if (answered) void client.end();
    else client.connection.stream.destroy();
    return answered;
  }
}
