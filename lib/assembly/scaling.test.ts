import { expect, test } from 'vitest';
import { record, sessionOf, T0, text } from '../../test/events.ts';
import { wholeContext } from '../model/carried-context.ts';
import { contextsOf } from '../model/context.ts';
import { LATEST_PROMPT } from '../model/step.ts';
import { errorInResult } from '../model/tool-errors.ts';
import { groupIntoRuns } from './log-steps.ts';
import { recordRuns } from './record-runs.ts';

/* Work is counted in reads of a field, not timed. Quadratic work reads each object about COUNT times. */

const COUNT = 500;
const times = (make) => Array.from({ length: COUNT }, (_, i) => make(i)).flat();

/** How often `field` has been read since, per object. */
function watchReads(objects, field) {
  let reads = 0;
  for (const object of objects) {
    const value = object[field];
    const get = () => {
      reads++;
      return value;
    };
    Object.defineProperty(object, field, { get, enumerable: true });
  }
  return () => reads / objects.length;
}

test('logged details find their model call without a look at every call', () => {
  const logged = { isLog: true, runKey: LATEST_PROMPT };
  const steps = times((i) => [
    { ...logged, id: `request ${i}`, kind: 'detail', start: i * 10 + 1 },
    { ...logged, id: `reply ${i}`, kind: 'model', model: 'm', start: i * 10 + 5 },
  ]);
  const reads = watchReads(steps, 'start');
  const [run] = groupIntoRuns(steps).byRun.values();
  expect(reads()).toBeLessThan(50);
  expect(run.filter(({ kind }) => kind === 'model').map(({ start }) => start)).toEqual(times((i) => i * 10 + 1));
});

test("a sub-agent's records find their run without a look at every record", () => {
  const steps = times((i) => [
    { id: `own ${i}`, start: T0 + i * 10, record: { turn: 1, runId: `run ${i}` } },
    { id: `delegated ${i}`, start: T0 + i * 10 + 1, record: { turn: 1, subagent: `task ${i}` } },
  ]);
  const reads = watchReads(steps, 'start');
  const runs = recordRuns(steps);
  expect(reads()).toBeLessThan(50);
  expect(runs.map((run) => run.map(({ id }) => id).join())).toEqual(times((i) => `own ${i},delegated ${i}`));
});

test('a context is carried on without going through it again, even if the system prompt changes every turn', () => {
  const { turns } = sessionOf(
    record({ turn: 0, context: [text('system', 'Be brief'), text('user', 'Count')] }),
    ...times((i) => record({ turn: i + 1, system: `Step ${i}`, response: 'ok' })),
  );
  const reads = watchReads(turns[0].context, 'role');
  const { messages, length } = [...contextsOf(turns)].at(-1);
  expect(reads()).toBeLessThan(50);
  expect(messages.map(({ parts }) => parts[0].content)).toEqual(['Step 499', 'Count', ...times(() => 'ok').slice(1)]);
  expect(length).toBe('Step 499Count'.length + 2 * (COUNT - 1));
});

test('a long number after "Error" is read once, where backtracking would take minutes', () => {
  expect(errorInResult(`Error ${'1'.repeat(1_000_000)}`)).toBeUndefined();
  expect(errorInResult('Error E1234: no such page')).toBe('Error E1234: no such page');
});

test('calls that send only what is new hold each message once, and still show their whole context', () => {
  const delta = (i) => [text('system', `Rule ${i >> 1}`), text('user', `Question ${i}`)];
  const call = { traceId: 't', kind: 'model', inputIsDelta: true, output: [text('assistant', 'Done.')] };
  const { turns } = sessionOf(
    ...times((i) => ({ type: 'skeleton', step: { ...call, id: `${i}`, start: i, input: delta(i) } })),
  );
  expect(turns.flatMap(({ context }) => context).length).toBeLessThanOrEqual(3 * COUNT);
  expect(turns.map(({ input }) => input)).toEqual(times((i) => `Question ${i}`));
  const { messages, length } = [...contextsOf(turns)].at(-1);
  const said = ['Rule 249', ...times((i) => [`Question ${i}`, 'Done.']).slice(0, -1)];
  expect(messages.map(({ parts }) => parts[0].content)).toEqual(said);
  expect(length).toBe(said.join('').length);
  expect(wholeContext(turns.at(-1))).toEqual(messages);
});
