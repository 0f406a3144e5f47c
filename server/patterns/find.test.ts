import { expect, it } from 'vitest';
import { demoRequests } from '../../ingest/demo/index.ts';
import { startServer, turnreel } from '../../test/server.ts';

const lookups = Array.from({ length: 400 }, (_, n) => ({
  session_id: `s-${n}`,
  turn: 1,
  agent: 'helper',
  input: 'Look it up',
  model_call: { model: 'gpt-4o', duration_ms: 100 },
  tool_call: { name: n % 10 === 0 ? 'old "cache"\u001b[2J' : 'search', args: {} },
  tool_result: {},
  outcome: n % 20 === 0 || n % 50 === 1 ? 'failure' : 'success',
}));

it.each([1, 2, 3, 4])(
  "puts the demo's stale cache first or second among its agent's patterns, with seed %i",
  async (seed) => {
    const server = await startServer();
    for (const { path, body } of demoRequests({ now: Date.now(), seed }).requests) await server.post(path, body);
    const { patterns } = await server.get('/api/patterns');
    expect(patterns.filter(({ agent }) => agent === 'shop-support').slice(0, 2)).toContainEqual(
      expect.objectContaining({ label: 'The last tool called is get_cached_tracking', affected: 21 }),
    );
    const slow = await server.get('/api/patterns?target=slow');
    for (const { query, affected, examples } of [...patterns, ...slow.patterns].filter(({ query }) => query)) {
      const ids = (await server.list(query)).map(({ id }) => id);
      expect(ids, query).toHaveLength(affected);
      expect(ids).toEqual(expect.arrayContaining(examples.map(({ id }) => id)));
    }
  },
);

it('gives the same patterns after successes are sampled out', async () => {
  const server = await startServer({ flags: ['--sample-rate', '0', '--hold', '0s', '--idle', '0s'] });
  await server.post('/v1/turns', lookups);
  await server.settle();
  await server.post('/api/maintenance');
  expect((await server.list('tier:dropped')).length).toBeGreaterThan(250);
  expect(await server.get('/api/patterns')).toMatchObject({
    sessions: 400,
    affected: 28,
    patterns: [{ kind: 'lastTool', sessions: 40, affected: 20, rate: 0.5, rateWithout: 8 / 360 }],
  });
});

it('prints patterns, and says what is wrong with a request', async () => {
  const server = await startServer();
  await server.post('/v1/turns', lookups);
  const patterns = (...args) => turnreel(['patterns', '--data', server.dataDir, ...args]);
  const { stdout } = await patterns();
  expect(stdout).toContain('20 of 40 such sessions failed (50%), against 2% of the others.');
  expect(stdout).not.toContain('\u001b');
  const [{ query }] = JSON.parse((await patterns('-agent:other', '--json')).stdout).patterns;
  expect(await server.list(query)).toHaveLength(20);
  expect((await patterns('--slow')).stdout).toContain('None of these sessions were slow.');
  expect(await patterns('--every', '7d')).toMatchObject({ status: 1, stderr: expect.stringContaining('--model') });
  expect((await server.call('GET', '/api/patterns?target=fast')).json.error.message).toContain('failed or slow');
  expect((await server.call('POST', '/api/patterns/review')).json.error.message).toContain('No model is set');
});
