import { expect, test } from 'vitest';
import { startServer, turnreel } from '../../test/server.ts';

test('setting and removing a price reprices stored sessions', async () => {
  const server = await startServer();
  const cli = (...args) => turnreel([...args, '--data', server.dataDir]);
  const cost = async () => (await server.session('s')).session.costUsd;
  await server.post('/v1/turns', {
    session_id: 's',
    turn: 1,
    model_call: { model: 'house 7b', tokens_in: 2e6, tokens_cached: 1e6, tokens_out: 1e6 },
  });
  expect(
    (await cli('prices', 'set', 'house 7b', '--input', '1', '--output', '4', '--cache-read', '0.5')).stdout,
  ).toContain('Repriced 1 ');
  expect(await cost()).toBe(5.5);
  expect((await cli('prices', 'set', 'x', '--input', '1', '--output', '1', '--from', 'May')).stderr).toMatch(
    /from takes a date/,
  );
  await cli('prices', 'remove', 'house 7b');
  expect(await cost()).toBeNull();
  expect((await cli('reindex')).stdout).toContain('Reindexed 1 ');
});
