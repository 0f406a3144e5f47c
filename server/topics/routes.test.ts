import { expect, onTestFinished, test } from 'vitest';
import { FAKE_KEYS, startMockProvider } from '../../test/mock-provider.ts';
import { logMessages, startServer } from '../../test/server.ts';

const BILLS = ['Send my invoice', 'Where is the receipt?', 'Proof of purchase', 'Send my invoice'];
const LOGINS = ['Forgot password', 'Locked out', 'Cannot sign in'];

async function serveRequests(options) {
  const server = await startServer(options);
  const records = [...BILLS, ...LOGINS, undefined].map((input, i) => ({
    session_id: `s${i}`,
    turn: 1,
    timestamp: 1_700_000_000 + i,
    input,
    response: 'Done.',
    outcome: BILLS.includes(input) ? 'failure' : 'success',
  }));
  await server.post('/v1/turns', records);
  return server;
}

test('topics follow the query and the limit, and the server still stops cleanly', async () => {
  const server = await serveRequests();
  const all = await server.get('/api/topics');
  expect(all).toMatchObject({ sessions: 8, ungrouped: 1, capped: false, embeddingModel: null, warning: null });
  expect(all.topics[0]).toMatchObject({ label: 'send, invoice', sessionIds: ['s3', 's0'], successRate: 0 });
  expect(await server.get('/api/topics?q=outcome:failure&limit=3')).toMatchObject({ sessions: 3, capped: true });
  expect(await server.get('/api/topics?q=agent:nobody')).toMatchObject({ sessions: 0, topics: [] });
  expect((await server.call('GET', '/api/topics?q=cots:1')).status).toBe(400);
  const { status, stderr } = await server.stop();
  expect([status, ...logMessages(stderr)]).toEqual([0, 'Started', 'Stopping', 'Stopped']);
});

test('an embedding model is asked once for each text, and its failure falls back to offline', async () => {
  const mock = await startMockProvider({ embed: () => ({ status: 401, message: `Bad key ${FAKE_KEYS.openai}` }) });
  onTestFinished(mock.close);
  const server = await serveRequests({ env: mock.env });
  await server.call('PATCH', '/api/settings', { embeddingModel: 'openai:small' });

  const offline = await server.get('/api/topics?offline=true');
  expect(mock.requests).toEqual([]);
  expect(await server.get('/api/topics')).toEqual({
    ...offline,
    warning: 'Topics were found offline, because openai:small failed: Bad key [key]',
  });

  mock.embed = (text) => (BILLS.includes(text) ? [1, 0, 1] : [0, 1, 1]);
  mock.requests.length = 0;
  const [found, again] = await Promise.all([server.get('/api/topics'), server.get('/api/topics')]);
  expect(found).toMatchObject({
    embeddingModel: 'openai:small',
    warning: null,
    topics: [
      { sessions: 4, successRate: 0, unmet: true },
      { sessions: 3, successRate: 1, unmet: false },
    ],
  });
  expect(again).toEqual(found);
  expect(mock.requests.flatMap(({ input }) => input).sort()).toEqual([...new Set([...BILLS, ...LOGINS])].sort());

  mock.requests.length = 0;
  const prices = [{ model: 'dear', input: 100_000, output: 0 }];
  await server.call('PATCH', '/api/settings', { embeddingModel: 'openai:dear', prices });
  expect((await server.get('/api/topics')).warning).toContain('cap of $1.00 a day');
  expect(mock.requests).toEqual([]);
  await server.call('PATCH', '/api/settings', { embeddingMaxUsd: 20 });
  expect(await server.get('/api/topics')).toMatchObject({ embeddingModel: 'openai:dear', warning: null });
});
