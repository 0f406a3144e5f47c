import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { noise } from './events.ts';

const SESSIONS_A_REQUEST = 20;

/** Flags under which every maintenance gives all verdicts, and archives what it keeps. */
export const NO_WAITS = ['--hold', '--idle', '--hot', '--hot-failed'].flatMap((flag) => [flag, '0s']);

/**
 * Sends turns as an exporter does, again and again until acknowledged and never after, and knows what must be stored.
 * Turn N has 2^N tokens, so a session's total shows that each turn counts once, even when its content is dropped.
 */
export class Ledger {
  turns = new Map();
  statuses = new Set();
  private unsent = [];

  /** Queues the next turn of sessions `first` up to `end`. Every third session fails, and so is kept. */
  add(first, end) {
    const records = [];
    for (let n = first; n < end; n++) {
      const turn = (this.turns.get(`s${n}`) ?? 0) + 1;
      this.turns.set(`s${n}`, turn);
      const [response, outcome] = [`s${n} turn ${turn} ${noise(n + turn, 600)}`, n % 3 === 0 ? 'failure' : 'success'];
      records.push({ session_id: `s${n}`, turn, response, outcome, model_call: { tokens_in: 2 ** turn } });
    }
    while (records.length > 0) this.unsent.push(records.splice(0, SESSIONS_A_REQUEST));
    return this;
  }

  get unacknowledged() {
    return this.unsent.length;
  }

  /** Sends the next request, and returns the reply if there was one. */
  async sendOne(server) {
    const records = this.unsent.shift();
    const reply = await server.call('POST', '/v1/turns', records).catch(() => undefined);
    if (reply) this.statuses.add(reply.status);
    if (reply?.status !== 200) this.unsent.unshift(records);
    return reply;
  }

  /** `pick` names the server for each attempt. */
  async sendAll(pick) {
    while (this.unsent.length > 0) if ((await this.sendOne(pick()))?.status !== 200) await sleep(50);
  }

  forget(id) {
    this.turns.delete(id);
  }

  async expectAllOnceIn(server) {
    const exported = await server.get('/api/export');
    const stored = exported.trim().split('\n').map(JSON.parse);
    const expected = [...this.turns].map(([id, turns]) => [id, [turns, 2 ** (turns + 1) - 2]]);
    expect(new Map(stored.map(({ session }) => [session.id, [session.turnCount, session.tokens.input]]))).toEqual(
      new Map(expected),
    );
    for (const { session, turns } of stored.filter(({ session }) => Number(session.id.slice(1)) % 3 === 0)) {
      const said = turns.map(({ response }) => response?.split(' ', 3).join(' '));
      expect(said).toEqual(turns.map((_, i) => `${session.id} turn ${i + 1}`));
    }
    const [{ total }, stats] = [await server.get('/api/overview'), await server.get('/api/stats')];
    expect([stored.length, total.sessions, total.tokens]).toEqual([this.turns.size, this.turns.size, stats.tokens]);
    expect([...this.statuses].filter((status) => status !== 200 && status !== 503)).toEqual([]);
  }
}

export async function until(holds) {
  while (!(await holds())) await sleep(2);
}
