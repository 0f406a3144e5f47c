import { expect, test } from 'vitest';
import { imported } from '../../test/import.ts';

const trajectory = (steps, more) => ({
  schema_version: 'ATIF-v1.7',
  session_id: 's',
  agent: { name: 'coder', version: '1', model_name: 'm' },
  steps: steps.map((step, i) => ({ step_id: i + 1, ...step })),
  ...more,
});
const user = (message, more) => ({ source: 'user', message, ...more });
const agent = (message, more) => ({ source: 'agent', message, metrics: { prompt_tokens: 10 }, ...more });
const calling = (result) => ({
  tool_calls: [{ tool_call_id: 'c', function_name: 'run', arguments: { cmd: 'ls' } }],
  observation: { results: [result] },
});

test('steps become turns, and a result needs no call id', async () => {
  const { session, turns } = await imported(
    trajectory([
      user('List files'),
      agent('Listing', { reasoning_content: 'Use ls', ...calling({ content: 'a.txt' }) }),
      agent('Scripted', { llm_call_count: 0 }),
    ]),
  );
  expect(session).toMatchObject({ id: 's', agent: 'coder', models: ['m'], modelCallCount: 1, tokens: { input: 10 } });
  expect(turns).toMatchObject([{ reasoning: 'Use ls', toolCalls: [{ result: 'a.txt' }] }, { modelCall: null }]);
});

test('what an agent without tool calls observed is not lost', async () => {
  const seeing = (content) => agent('ls', { observation: { results: [{ content }] } });
  const { turns, records } = await imported(trajectory([user('Go'), seeing('a.txt'), seeing('b.txt')]));
  expect(turns[1]).toMatchObject({ input: 'a.txt', runId: turns[0].runId });
  expect(JSON.stringify(records[1].later_messages)).toContain('b.txt');
});

test('an embedded sub-agent follows the turn that called it, and counts', async () => {
  const inner = trajectory([user('Search'), agent('Found')], { trajectory_id: 'inner', agent: { name: 'scout' } });
  const delegating = calling({
    source_call_id: 'c',
    content: 'ok',
    subagent_trajectory_ref: [{ trajectory_id: 'inner' }],
  });
  const { session, turns, records } = await imported(
    trajectory([user('Go'), agent('Asking', delegating), agent('Done')], { subagent_trajectories: [inner] }),
  );
  expect(turns.map((turn) => turn.response)).toEqual(['Asking', 'Found', 'Done']);
  expect(records[1]).toMatchObject({ subagent: 'inner', agent: 'scout', input: 'Search' });
  expect(session).toMatchObject({ agent: 'coder', tokens: { input: 30 } });
});

test('a continuation joins its session in order, and its copied steps are only context', async () => {
  const copied = { is_copied_context: true };
  const later = trajectory([user('Go', copied), agent('One', copied), agent('Two')], { session_id: 's-cont-1' });
  const summary = { results: [{ subagent_trajectory_ref: [{ trajectory_path: 'summary.json' }] }] };
  const earlier = trajectory([
    user('Go'),
    agent('One'),
    { source: 'system', message: 'Summarized', observation: summary },
  ]);
  const { store, records } = await imported(later);
  const both = await imported(earlier, { store });
  expect(both.summaries).toMatchObject([{ id: 's', modelCallCount: 2 }]);
  expect(both.turns.map((turn) => turn.response)).toEqual(['One', 'Two']);
  expect(records[0].context).toHaveLength(2);
  expect(records[0].notes).toEqual([{ kind: 'compaction' }]);
  expect(both.records[0]).toMatchObject({ later_notes: [{ kind: 'compaction', text: 'Summarized' }] });
});

test.each([
  ['a summary by sub-agents', { observation: { results: [{ subagent_trajectory_ref: [{ session_id: 'x' }] }] } }, []],
  [
    'a stated boundary',
    { extra: { context_management: { boundary: 'replace' } }, observation: { results: [{ content: 'So far: one' }] } },
    ['So far: one'],
  ],
])('%s changes the context of the turn after it, and not of the turn before', async (_, fields, summary) => {
  const compaction = { source: 'system', message: 'Summarized', ...fields };
  const { store, turns } = await imported(trajectory([user('Go'), agent('One'), compaction, user('On'), agent('Two')]));
  const seenIn = async (turn) =>
    (await store.reader.getContext(store.project, 's', turn, true)).messages.map(({ parts }) => parts[0].content);
  expect(turns.map(({ notes }) => notes.map(({ kind }) => kind))).toEqual([[], ['compaction']]);
  expect([await seenIn(1), await seenIn(2)]).toEqual([['Go'], [...summary, 'On']]);
});

test.each([
  ['finish', 'success'],
  ['run', 'incomplete'],
])('a trajectory whose last call is %s has ended as %s', async (name, outcome) => {
  const last = agent('', { tool_calls: [{ tool_call_id: 'c', function_name: name, arguments: {} }] });
  expect((await imported(trajectory([user('Go'), last]))).session.outcome).toBe(outcome);
});

test('a later major version is refused', async () => {
  await expect(imported(trajectory([], { schema_version: 'ATIF-v2.0' }))).rejects.toThrow(/not ATIF-v2.0/);
});

test('a step from an unknown source is refused, not guessed at', async () => {
  await expect(imported(trajectory([agent('Hi', { source: 'robot' })]))).rejects.toThrow(/source must be.*robot/);
});
