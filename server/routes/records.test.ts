import { expect, test } from 'vitest';
import { holdsText } from '../../test/folders.ts';
import { startServer, turnreel } from '../../test/server.ts';

const said = (input) => ({ session_id: 's', turn: 1, input });

test('identical untimed records count apart within a body, and a session says when one was taken for a resend', async () => {
  const server = await startServer();
  const body = ['yes', 'yes', 'next', 'yes'].map(said);
  await server.post('/v1/turns', body);
  expect((await server.session('s')).turns.map(({ input }) => input)).toEqual(['yes', 'next', 'yes']);
  await server.post('/v1/turns', body);
  expect((await server.session('s')).session).toMatchObject({ turnCount: 3, resentRecords: 5 });

  const timed = { session_id: 'timed', turn: 1, input: 'yes', timestamp: 1_700_000_000 };
  await server.post('/v1/turns', [timed, { ...timed, turn: 2 }, timed]);
  expect((await server.session('timed')).session).toMatchObject({ turnCount: 2, resentRecords: 0 });
});

test('empty bodies and wrong paths are listed as refused', async () => {
  const server = await startServer();
  const wrong = [
    ['POST', '/v1/turns'],
    ['POST', '/v1/feedback'],
    ['POST', '/api/traces'],
    ['PUT', '/v1/traces'],
    ['POST', '/'],
  ];
  for (const [method, path] of wrong) await server.call(method, path, '');
  const { refused } = await server.get('/api/refusals');
  expect(refused.map(({ route }) => route).sort()).toEqual(wrong.map(([, path]) => path).sort());
});

test('turnreel redact cleans a store with no server running, and samples nothing', async () => {
  const server = await startServer({ flags: ['--redact', 'off'] });
  await server.post('/v1/turns', [said('Write to ada@example.com'), { ...said('Hello'), session_id: 'clean' }]);
  await server.stop();
  const { stdout } = await turnreel(['redact', '--data', server.dataDir, '--redact', 'email']);
  expect(stdout).toBe('Read 2 sessions and redacted 1 of them.\n');
  expect(holdsText(server.dataDir, 'ada@example.com')).toBe(false);
});
