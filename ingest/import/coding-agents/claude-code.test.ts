import { describe, expect, test } from 'vitest';
import { wholeRecord } from '../../../lib/dialects/transcripts/index.ts';
import { readTurnRecord } from '../../turn-records.ts';
import { claudeCodeTranscript } from './claude-code.ts';

const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
const text = (words) => ({ type: 'text', text: words });
const use = (id, name, input = {}) => ({ type: 'tool_use', id, name, input });
const user = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more });
const result = (id, content, block, more) => user([{ type: 'tool_result', tool_use_id: id, content, ...block }], more);
const reply = (id, block, { usage = { input_tokens: 5, output_tokens: 2 }, model = 'claude-x', ...more } = {}) => ({
  type: 'assistant',
  requestId: `req-${id}`,
  message: { id, model, content: [block], usage },
  ...more,
});

/** Line N is written at second N, and follows line N - 1 unless it says otherwise. */
const transcript = (...lines) =>
  lines.map((line, i) => ({ sessionId: 's', uuid: `u${i}`, parentUuid: `u${i - 1}`, timestamp: at(i), ...line }));

function read(lines) {
  const reader = claudeCodeTranscript.open();
  const turns = [...lines.flatMap((line) => reader.add(line)), ...reader.finish()];
  const records = turns.map(({ record, lines }) => wholeRecord({ record, source: { format: 'claude-code', lines } }));
  for (const record of records) readTurnRecord(record);
  return records.toSorted((a, b) => a.timestamp.localeCompare(b.timestamp));
}

describe('a reply written over several lines', () => {
  const usage = (output) => ({
    input_tokens: 4,
    cache_read_input_tokens: 100,
    cache_creation_input_tokens: 30,
    cache_creation: { ephemeral_1h_input_tokens: 20 },
    output_tokens: output,
  });
  const lines = transcript(
    user('Fix the build', { cwd: '/app' }),
    reply('m1', { type: 'thinking', thinking: 'Look first.' }, { usage: usage(1) }),
    reply('m1', use('a', 'Read', { path: 'x' }), { usage: usage(9) }),
    result('a', [text('one'), { type: 'image', source: { data: 'AAAA' } }]),
    reply('m1', use('b', 'Bash'), { usage: usage(40) }),
    reply('m1', use('c', 'TodoWrite', { todos: [{ content: 'Fix', status: 'in_progress' }] }), { usage: usage(3) }),
    result('c', 'ok'),
    result('b', '<tool_use_error>No shell</tool_use_error>', { is_error: true }),
    reply('m2', text('Fixed.')),
  );

  test('is one call, with its largest usage and each result by its call', () => {
    expect(read(lines)).toMatchObject([
      {
        session_id: 's',
        run_id: 'u0',
        timestamp: at(0),
        metadata: { cwd: '/app' },
        input: 'Fix the build',
        reasoning: 'Look first.',
        plan_state: '[>] Fix',
        model_call: {
          tokens_in: 134,
          tokens_cached: 100,
          tokens_cache_write_1h: 20,
          tokens_out: 40,
          duration_ms: 5000,
        },
        tool_calls: [
          { name: 'Read', args: { path: 'x' }, result: 'one\n[image]', duration_ms: 1000 },
          { name: 'Bash', error: 'No shell' },
          { name: 'TodoWrite', result: 'ok' },
        ],
      },
      { run_id: 'u0', turn: 2, timestamp: at(7), response: 'Fixed.' },
    ]);
  });

  test('keeps the ids that any shorter copy of the file gave', () => {
    const ids = read(lines).map(({ id }) => id);
    for (let n = 1; n < lines.length; n++) expect(read(lines.slice(0, n)).map(({ id }) => id)).toEqual([ids[0]]);
  });

  test('counts once when a resumed session writes it again', () => {
    expect(read([...lines, ...lines])).toEqual(read(lines));
  });
});

test('only what a person asked of the model is input', () => {
  const records = read(
    transcript(
      user('Caveat: local commands follow', { isMeta: true }),
      user('<command-name>/model</command-name>'),
      user('<local-command-stdout>Set model</local-command-stdout>'),
      user(
        '<command-message>review</command-message>\n<command-name>/review</command-name><command-args>42</command-args>',
      ),
      user([text('Review the change closely')], { isMeta: true }),
      { type: 'something-new' },
      reply('m1', text('Fine.')),
      user([text('<ide_opened_file>a.ts</ide_opened_file>'), text('<system-reminder>x</system-reminder>\nMerge it')]),
      reply('m2', use('a', 'Bash')),
      result('a', 'started'),
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Squash too' } },
      reply('m3', text('Waiting.')),
      user('<task-notification>done</task-notification>'),
      reply('m4', text('Merged.')),
      user('<command-name>/exit</command-name>'),
    ),
  );
  expect(records.map((record) => [record.input, record.run_id])).toEqual([
    ['/review 42', 'u3'],
    ['Merge it', 'u7'],
    ['Squash too', 'u7'],
    [undefined, 'u12'],
  ]);
  expect(records[0].injected_context).toContain('Review the change closely');
});

test('retries and compaction are notes, and an API error is a failed call of no model', () => {
  const records = read(
    transcript(
      user('Go'),
      { type: 'system', subtype: 'api_error', retryAttempt: 1, error: { status: 529, error: { message: 'Busy' } } },
      reply('m1', text('No response requested.'), { model: '<synthetic>' }),
      reply('m2', text('Half done.')),
      { type: 'system', subtype: 'compact_boundary', compactMetadata: { preTokens: 9 } },
      user('The story so far', { isCompactSummary: true }),
      reply('m3', text('API Error: 500'), { model: '<synthetic>', isApiErrorMessage: true }),
    ),
  );
  expect(records).toMatchObject([
    { response: 'Half done.', notes: [{ kind: 'retry', text: 'Busy', data: { attempt: 1, status: 529 } }] },
    { run_id: 'u0', notes: [{ kind: 'compaction', text: 'The story so far', data: { preTokens: 9 } }] },
  ]);
  expect(records[1].model_call).toEqual({ error: 'API Error: 500', duration_ms: 1000 });
});

test('an interrupted run is incomplete, and the next prompt has a turn of its own', () => {
  const stop = user([text('[Request interrupted by user]')]);
  const records = read(transcript(user('One'), stop, user('Two'), reply('m1', text('Done.'))));
  expect(records.map(({ input, outcome }) => [input, outcome])).toEqual([
    ['One', 'incomplete'],
    ['Two', undefined],
  ]);
});

test('interleaved side chains stay apart, in the run of their parent', () => {
  const side = (parentUuid) => ({ isSidechain: true, parentUuid });
  const records = read(
    transcript(
      user('Survey'),
      reply('m1', use('a', 'Task', { prompt: 'Left', subagent_type: 'scout' })),
      reply('m1', use('b', 'Task', { prompt: 'Right', subagent_type: 'critic' })),
      user('Left', side(null)),
      user('Right', side(null)),
      reply('m2', text('L'), side('u3')),
      reply('m3', text('R'), side('u4')),
      result('a', 'L'),
    ),
  );
  expect(records).toMatchObject([
    { agent: 'claude-code', tool_calls: [{ result: 'L' }, { id: 'b' }] },
    { agent: 'scout', subagent: 'u3', run_id: 'u0', input: 'Left', response: 'L' },
    { agent: 'critic', subagent: 'u4', run_id: 'u0', input: 'Right', response: 'R' },
  ]);
});

test("a sub-agent's own file names no run", () => {
  const side = { isSidechain: true, agentId: 'a7' };
  const [record] = read(transcript(user('Look', side), reply('m1', text('Seen.'), side)));
  expect(record).toMatchObject({ session_id: 's', subagent: 'a7', response: 'Seen.' });
  expect(record).not.toHaveProperty('run_id');
});

test('few turns are held back, even when calls are never answered and side chains never end', () => {
  const reader = claudeCodeTranscript.open();
  let given = 0;
  for (let i = 0; i < 2000; i++) {
    const line = reply(`m${i}`, use(`t${i}`, 'Bash'), { sessionId: 's', isSidechain: i % 2 === 0, agentId: `a${i}` });
    given += reader.add(line).length;
  }
  expect(given).toBeGreaterThan(1700);
  expect(given + reader.finish().length).toBe(2000);
});

test('a broken line is refused by name', () => {
  const reader = claudeCodeTranscript.open();
  expect(() => reader.add(user('Hi'))).toThrow(/sessionId is missing/);
  expect(() => reader.add({ type: 'user', sessionId: 's', message: 3 })).toThrow(/message must be/);
});

test('recognises the lines that open a transcript, and no turn record', () => {
  const openings = [
    { type: 'summary', leafUuid: 'u' },
    { type: 'queue-operation', sessionId: 's' },
  ];
  for (const line of [...openings, ...transcript(user('Hi'))]) expect(claudeCodeTranscript.recognises(line)).toBe(true);
  expect(claudeCodeTranscript.recognises({ sessionId: 's', turn: 1, type: 'user' })).toBe(false);
});
