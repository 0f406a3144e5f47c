import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { longConversation, noise, otlpJson, traceId } from './events.ts';
import { startServer } from './server.ts';

const SESSIONS_A_REQUEST = 20;

/** Flags under which every maintenance gives all verdicts, and archives what it keeps. */
export const NO_WAITS = ['--hold', '--idle', '--hot', '--hot-failed'].flatMap((flag) => [flag, '0s']);

/**
 * Sends turns as an exporter does, again and again until acknowledged and never after, and knows what must be stored.
 * Turn N has 2^N tokens, so a session's total shows that each turn counts once, even when its content is dropped.
 */
export class PatientSender {
  turns = new Map();
  statuses = new Set();
  traces = [];
  private unsent = [];

  /** Queues the next turn of sessions `first` up to `end`. Every third session fails, and so is kept. */
  add(first, end) {
    const records = [];
    for (let n = first; n < end; n++) {
      const turn = (this.turns.get(`s${n}`) ?? 0) + 1;
      this.turns.set(`s${n}`, turn);
      const response = `s${n} turn ${turn} ${noise(n + turn, 600)}`;
      const outcome = n % 3 === 0 ? 'failure' : 'success';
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

  startTrace() {
    this.traces.push(new LiveTrace(this.traces.length + 1));
    return this.traces.at(-1);
  }

  forget(id) {
    this.turns.delete(id);
  }

  async expectAllOnceIn(server) {
    const exported = await server.get('/api/export');
    const all = exported.trim().split('\n').map(JSON.parse);
    const stored = all.filter(({ session }) => !this.traces.some(({ id }) => id === session.id));
    for (const trace of this.traces) await trace.expectWholeIn(server);
    const expected = [...this.turns].map(([id, turns]) => [id, [turns, 2 ** (turns + 1) - 2]]);
    expect(new Map(stored.map(({ session }) => [session.id, [session.turnCount, session.tokens.input]]))).toEqual(
      new Map(expected),
    );
    for (const { session, turns } of stored.filter(({ session }) => Number(session.id.slice(1)) % 3 === 0)) {
      const said = turns.map(({ response }) => response?.split(' ', 3).join(' '));
      expect(said).toEqual(turns.map((_, i) => `${session.id} turn ${i + 1}`));
    }
    const { total } = await server.get('/api/overview');
    const stats = await server.get('/api/stats');
    expect([stored.length, total.sessions, total.tokens]).toEqual([
      this.turns.size,
      this.turns.size + this.traces.length,
      stats.tokens,
    ]);
    expect([...this.statuses].filter((status) => status !== 200 && status !== 503)).toEqual([]);
  }
}

/** A running trace whose every model call repeats the history, sent a turn a request. */
class LiveTrace {
  private sent = 0;
  private readonly spans;
  readonly id;

  /** Its calls fail, so it is kept. */
  constructor(n) {
    this.id = traceId(n);
    this.spans = longConversation(200, { trace: n, error: 'broke' }).spans;
  }

  /** Sends further turns, and stops at one that is not acknowledged. The next call sends that one again. */
  async send(server, turns) {
    for (const end = this.sent + turns; this.sent < end; this.sent++) {
      const body = otlpJson(...this.spans.slice(2 * this.sent, 2 * this.sent + 2));
      if ((await server.call('POST', '/v1/traces', body).catch(() => undefined))?.status !== 200) return;
    }
  }

  async expectWholeIn(server) {
    // The last request may have been stored although it was not acknowledged.
    await this.send(server, 1);
    const { session } = await server.session(this.id);
    const context = JSON.stringify(await server.get(`/api/sessions/${this.id}/turns/${this.sent}/context?full=true`));
    const lost = Array.from({ length: this.sent }, (_, n) => n).filter((n) => !context.includes(noise(n, 1000)));
    expect([session.turnCount, session.toolCallCount, lost]).toEqual([this.sent, this.sent, []]);
  }
}

export async function until(holds) {
  while (!(await holds())) await sleep(2);
}

/** Leaves a store with a rated cold session, a session in parts, and a running trace with histories. */
export async function leaveWorkInHand() {
  const sender = new PatientSender();
  const archiving = await startServer({ flags: NO_WAITS });
  await sender.add(0, 9).sendAll(() => archiving);
  await archiving.post('/api/maintenance');
  await archiving.stop();
  const server = await startServer({ dataDir: archiving.dataDir });
  await server.post('/v1/feedback', { session_id: 's1', value: 'down', comment: 'marmalade' });
  const trace = sender.startTrace();
  for (let round = 0; round < 3; round++) await trace.send(server, 2).then(server.settle);
  await trace.send(server, 2);
  await server.stop('SIGKILL');
  return {
    dataDir: server.dataDir,
    async expectWholeIn(copy) {
      await sender.expectAllOnceIn(copy);
      expect(await copy.session('s1')).toMatchObject({
        session: { tier: 'cold' },
        feedback: [{ comment: 'marmalade' }],
      });
    },
  };
}
