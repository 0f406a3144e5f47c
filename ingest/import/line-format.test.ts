import { expect, test } from 'vitest';
import { imported, ndjson } from '../../test/import.ts';
import { openStore } from '../../test/store.ts';

const line = (n, type, message, more) => ({
  sessionId: 's',
  uuid: `u${n}`,
  parentUuid: `u${n - 1}`,
  timestamp: `2026-01-01T00:00:0${n}.000Z`,
  type,
  message,
  ...more,
});
const reply = (id, block) => ({
  id,
  model: 'claude-x',
  content: [block],
  usage: { input_tokens: 5, output_tokens: 2 },
});
const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'PIXELS' } };
const LINES = [
  line(0, 'user', { content: 'Look' }),
  line(
    1,
    'assistant',
    reply('m1', { type: 'tool_use', id: 'a', name: 'Read', input: { type: 'base64', data: 'MINE' } }),
  ),
  line(
    2,
    'user',
    { content: [{ type: 'tool_result', tool_use_id: 'a', content: [image] }] },
    { later: 'unread field' },
  ),
  line(3, 'assistant', reply('m2', { type: 'text', text: 'A cat.' })),
];

test('a transcript is stored as its own lines, without the bytes of its images', async () => {
  const { store, turns } = await imported(ndjson(...LINES));
  expect(turns).toMatchObject([{ toolCalls: [{ args: { data: 'MINE' }, result: '[image]' }] }, { response: 'A cat.' }]);
  const exported = await store.exported('s');
  expect(exported).toContain('"later":"unread field"');
  expect(exported).not.toMatch(/PIXELS|"response"|tokens_in/);
  expect((await imported(exported)).turns).toEqual(turns);
});

test('importing a transcript that an earlier release stored as turn records does not double it', async () => {
  const store = openStore();
  const turn = { session_id: 's', agent: 'claude-code', run_id: 'u0', model_call: { tokens_in: 5, tokens_out: 2 } };
  await store.records(
    { ...turn, id: 'u0', turn: 1, timestamp: LINES[0].timestamp, input: 'Look' },
    { ...turn, id: 'm2', turn: 2, timestamp: LINES[2].timestamp, response: 'A cat.' },
  );
  const { session } = await imported(ndjson(...LINES), { store });
  expect(session).toMatchObject({ turnCount: 2, tokens: { input: 10, output: 4 } });
});
