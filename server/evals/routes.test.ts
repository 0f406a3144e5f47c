import { expect, test } from 'vitest';
import { Comparison, Experiment, ExperimentList } from '../../lib/evals/api.ts';
import { comparisonPath, experimentPath } from '../../lib/evals/paths.ts';
import { startServer, turnreel } from '../../test/server.ts';

/** A string for each task, with + for a trial that passed and - for one that failed. */
const trials = (experiment, tasks) =>
  tasks.flatMap((marks, task) =>
    [...marks].map((mark, trial) => ({
      session_id: `${experiment}-${task}-${trial}`,
      turn: 1,
      response: 'Done',
      experiment,
      task_id: `t${task}`,
      trial,
      outcome: mark === '+' ? 'success' : 'failure',
    })),
  );
const call = (name, error) => ({ name, args: {}, result: 'r', error });

test('an experiment counts the finished trials of its tasks, and says what it left out', async () => {
  const server = await startServer();
  const name = 'v2 "new"/東京 100%';
  await server.post('/v1/turns', [
    ...trials(name, ['+-', '+++']),
    { session_id: 'busy', turn: 1, tool_call: { name: 'a' }, experiment: name, task_id: 'late' },
    { session_id: 'stray', turn: 1, response: 'Done', experiment: name },
  ]);
  const report = Experiment.parse(await server.get(experimentPath(name)));
  expect(report).toMatchObject({
    tasks: 2,
    trials: 5,
    passAtK: [0.75, 1],
    passHatK: [0.75, 0.5],
    successRate: { value: 0.75 },
    toolAccuracy: null,
    perSuccess: { turns: 1.25, tokens: null, costUsd: null },
    notice: 'Not counted: 1 session still running and 1 session with no task_id.',
  });
  expect(report.grid.map(({ taskId, trials }) => [taskId, ...trials.map(({ outcome }) => outcome)].join())).toEqual([
    'late,running',
    't0,success,failure',
    't1,success,success,success',
  ]);
  expect(ExperimentList.parse(await server.get('/api/experiments'))).toEqual({
    experiments: [{ name, sessions: 7, succeeded: 5, running: 1, costUsd: null, costPartial: false }],
    latest: name,
    more: false,
  });
  for (const path of [experimentPath('*'), comparisonPath(name, 'none')]) {
    expect((await server.call('GET', path)).status).toBe(404);
  }
});

test('tool use is held to the expected tools where given, and failures are paid for by successes', async () => {
  const server = await startServer();
  const attempt = (experiment, metadata) => {
    const [passed, failed] = trials(experiment, ['+-']);
    const model_call = { tokens_in: 90, tokens_out: 10, cost_usd: 0.5 };
    return [
      { ...passed, metadata, model_call, tool_calls: [call('read', 'busy'), call('read'), call('write', 'denied')] },
      { ...passed, turn: 2, tool_calls: [call('read'), call('read')] },
      { ...failed, model_call: { ...model_call, cost_usd: undefined, model: 'unheard-of' } },
    ];
  };
  await server.post('/v1/turns', [
    ...attempt('free'),
    ...attempt('set', { expected_tools: ['read', 'read', 'write'] }),
  ]);
  expect(await server.get(experimentPath('free'))).toMatchObject({
    toolAccuracy: { basis: 'calls_not_failed', right: 3, of: 5, trials: 2 },
    perSuccess: { turns: 3, tokens: 200, tokensPartial: false, costUsd: 0.5, costPartial: true, retries: 1 },
  });
  expect(await server.get(experimentPath('set'))).toMatchObject({
    toolAccuracy: { basis: 'expected_tools', right: 2, of: 3, trials: 1 },
  });

  const [passed] = attempt('free');
  await server.post('/v1/turns', { session_id: passed.session_id, turn: 3, model_call: { model: 'gpt-4o' } });
  expect((await server.get(experimentPath('free'))).perSuccess).toMatchObject({ tokens: 200, tokensPartial: true });
});

test('a comparison pairs the shared tasks and gives a verdict', async () => {
  const server = await startServer();
  await server.post('/v1/turns', [
    ...trials('new', ['++', '++', '++', '++', '++', '++', '++', '--']),
    ...trials('old', ['++', '+-', '+-', '+-', '+-', '+-', '--']),
    ...trials('few', ['------', '------']),
    { ...trials('apart', ['+'])[0], task_id: 'other' },
  ]);
  const compare = async (...names) => Comparison.parse(await server.get(comparisonPath(...names)));
  const ahead = await compare('new', 'old');
  expect(ahead).toMatchObject({
    verdict: 'better',
    pValue: 2 / 2 ** 6,
    difference: 0.5,
    unsharedTasks: { experiment: 1, other: 0 },
    experiment: { successRate: { value: 1 } },
  });
  expect(ahead.byTask[0]).toEqual({ taskId: 't6', difference: 1 });
  expect(await compare('old', 'new')).toMatchObject({ verdict: 'worse', difference: -0.5 });
  expect(await compare('new', 'few')).toMatchObject({
    verdict: 'noise',
    summary: expect.stringContaining('at least 6'),
  });
  expect(await compare('new', 'new')).toMatchObject({ verdict: 'noise', pValue: 1 });
  expect(await compare('new', 'apart')).toMatchObject({ verdict: 'no_shared_tasks', pValue: null });
});

test('turnreel evals reports, and exits with 1 unless pass^k is known to meet the threshold', async () => {
  const server = await startServer();
  await server.post('/v1/turns', [...trials('ci', ['+++', '++-', '---']), ...trials('base\x1b[2J', ['+-'])]);
  const evals = (...args) => turnreel(['evals', ...args, '--data', server.dataDir]);
  const failure = (words) => ({ status: 1, stderr: expect.stringContaining(words) });

  expect((await evals()).stdout).toMatch(/^ci +9 +5 +0/m);
  const compared = await evals('ci', '--against', 'base\x1b[2J');
  expect(compared.stdout).toContain('could be noise');
  expect(compared.stdout).not.toContain('\x1b');
  expect(await evals('ci', '--k', '2', '--min-pass-hat', '0.44')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^2 +66.7% +44.4%$/m),
  });
  const low = await evals('ci', '--k', '2', '--min-pass-hat', '0.45', '--json');
  expect(low).toMatchObject(failure('under the threshold'));
  expect(JSON.parse(low.stdout)).toMatchObject({ tasks: 3, gate: { k: 2, passed: false } });
  expect(await evals('ci', '--k', '4', '--min-pass-hat', '0')).toMatchObject(failure('task "t0" has 3'));
  expect(await evals('', '--k', '1', '--min-pass-hat', '0')).toMatchObject(failure('need an experiment'));
  expect(await evals('ci', '--k', '1')).toMatchObject(failure('go together'));
  expect(await evals('typo')).toMatchObject(failure('no experiment "typo"'));
});
