import { expect, test } from 'vitest';
import { imported } from '../../test/import.ts';

test('tau-bench: the reward decides, and each trial is a session', async () => {
  const traj = [
    { role: 'user', content: 'Cancel it' },
    { role: 'assistant', content: 'Cancelled.' },
    { role: 'user', content: '###STOP###' },
  ];
  const info = { task: { actions: [{ name: 'cancel', kwargs: {} }] } };
  const runs = [
    { task_id: 0, trial: 0, reward: 1, info, traj },
    { task_id: 0, trial: 1, reward: 0.5, info, traj },
    { task_id: 0, trial: 2, reward: 0, info: { error: 'Timed out' }, traj: [] },
  ];
  const { summaries, records } = await imported(runs, { experiment: 'e' });
  expect(summaries.toSorted((a, b) => a.trial - b.trial)).toMatchObject([
    { outcome: 'success', taskId: '0', trial: 0, experiment: 'e', modelCallCount: 1 },
    { outcome: 'failure' },
    { outcome: 'failure', turnCount: 0 },
  ]);
  expect(records.find((record) => record.metadata).metadata.expected_tools).toEqual(['cancel']);
});

test("tau2-bench: the simulated user's usage and tools are not the agent's", async () => {
  const at = (seconds) => `2026-01-01T00:00:0${seconds}.000000`;
  const usage = (tokens) => ({ prompt_tokens: tokens, completion_tokens: 1 });
  const messages = [
    { role: 'user', content: 'No signal', usage: usage(500), cost: 0.5, timestamp: at(1) },
    { role: 'user', content: null, tool_calls: [{ id: 'u', name: 'reboot', requestor: 'user' }], timestamp: at(2) },
    { role: 'tool', id: 'u', content: 'Rebooted', requestor: 'user', timestamp: at(2) },
    {
      role: 'assistant',
      tool_calls: [{ id: 'a', name: 'line', arguments: {} }],
      usage: usage(20),
      cost: 0,
      timestamp: at(5),
    },
    { role: 'tool', id: 'a', content: 'No such line', error: true, requestor: 'assistant', timestamp: at(6) },
  ];
  const { report, session, turns, records } = await imported({
    info: {
      agent_info: { llm: 'home-made' },
      environment_info: {
        policy: 'Be fair.',
        tool_defs: { line: { doc: 'Finds a line', params: { type: 'object' } } },
      },
    },
    tasks: [{ id: 't', evaluation_criteria: { actions: [{ name: 'line' }, { name: 'reboot', requestor: 'user' }] } }],
    simulations: [{ id: 'sim', task_id: 't', trial: 0, start_time: at(0), reward_info: { reward: 1 }, messages }, 7],
  });
  expect(report).toMatchObject({ format: 'tau2-bench', rejectedCount: 1 });
  expect(session).toMatchObject({ id: 'sim', outcome: 'success', tokens: { input: 20 }, costUsd: null });
  expect(turns).toMatchObject([
    { input: 'No signal', modelCall: { durationMs: 3000 }, toolCalls: [{ error: 'No such line', durationMs: 1000 }] },
  ]);
  expect(records).toMatchObject([
    { system: 'Be fair.', tools: [{ name: 'line', parameters: { type: 'object' } }] },
    { metadata: { expected_tools: ['line'] } },
    { experiment: expect.stringMatching(/^tau2-bench-home-made-[0-9a-f]{8}$/) },
  ]);
});
