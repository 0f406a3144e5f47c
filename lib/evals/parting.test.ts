import { expect, test } from 'vitest';
import { findParting } from './parting.ts';

const say = (response) => ({ response });
const tool = (name, args = {}, result = 'ok', error = null) => ({ name, args, result, error });
const call = (...parts) => ({ toolCalls: [tool(...parts)] });
const rateLimited = { modelCall: { error: '429 Too Many Requests' } };
const bare = (...names) => ({ sampledOut: true, toolCalls: names.map((name) => tool(name, null, null)) });

const USUAL = { input: null, response: null, modelCall: null, toolCalls: [], sampledOut: false, cut: [] };
const trial = (turns, outcome) => ({
  session: { outcome },
  turns: turns.map((turn, n) => ({ ...USUAL, ...turn, index: n + 1 })),
});
const part = (left, right, outcome = 'success') => findParting(trial(left, 'success'), trial(right, outcome));

test('sessions part after their last shared call, whatever the talk and the order of keys', () => {
  const left = [say('Hello'), say('Your id?'), call('find', { a: 1, b: 2 }), call('refund')];
  const right = [say('Hi'), call('find', { b: 2, a: 1 }), say('Sure?'), call('cancel')];
  expect(part(left, right)).toEqual({ cause: 'calls', before: [3, 2] });
  expect(part([call('a')], [call('a'), call('b')])).toEqual({ cause: 'calls', before: [1, 1] });
  expect(part([], [call('a')])).toEqual({ cause: 'calls', before: [0, 0] });
});

test('with the same calls, results decide, then words, and then outcomes', () => {
  expect(part([call('a'), call('b', {}, 1)], [call('a'), call('b', {}, 2)])).toEqual({
    cause: 'results',
    before: [1, 1],
  });
  const same = [call('a'), say('Yes')];
  expect(part(same, [call('a'), say('No')])).toEqual({ cause: 'words', before: [1, 1] });
  expect(part(same, same, 'failure').cause).toBe('outcome');
  expect(part(same, same).cause).toBeNull();
});

test('the order of parallel calls decides nothing, but which of them got which result does', () => {
  const together = (...toolCalls) => [{ toolCalls }, say('Done')];
  const left = together(tool('read', { n: 1 }, 'one'), tool('read', { n: 2 }, 'two'));
  expect(part(left, together(tool('read', { n: 2 }, 'two'), tool('read', { n: 1 }, 'one'))).cause).toBeNull();
  expect(part(left, together(tool('read', { n: 2 }, 'one'), tool('read', { n: 1 }, 'two'))).cause).toBe('results');
});

test('a call that fails in only one parts them, though later calls differ too', () => {
  const left = [call('a'), call('find'), call('refund')];
  const right = [call('a'), say('Wait'), call('find', {}, null, 'timed out'), call('apologise')];
  expect(part(left, right)).toEqual({ cause: 'failedCall', before: [1, 2], beforeOtherCalls: [2, 3] });
  const declined = [call('a'), call('find', {}, { status: 'declined' }), call('apologise')];
  expect(part(left, declined)).toEqual({ cause: 'results', before: [1, 1], beforeOtherCalls: [2, 2] });
});

test("a model's error parts them where it happened", () => {
  const start = [call('a'), say('Sure?')];
  const atTheError = { cause: 'modelError', before: [2, 2] };
  for (const next of [[{}], [say('Done')], [call('b')], []])
    expect(part([...start, ...next], [...start, rateLimited])).toEqual(atTheError);
  expect(part([...start, say('Done')], [...start, rateLimited, say('Done')])).toEqual(atTheError);
  expect(part([rateLimited, say('Done')], [rateLimited])).toEqual({ cause: 'recovery', before: [1, 1] });
});

test('content that is missing is neither the same nor different', () => {
  expect(part([bare('a'), bare()], [bare('a'), bare()]).cause).toBe('unknown');
  expect(part([call('a', { n: 1 }), say('Done')], [bare('a'), bare()]).cause).toBe('unknown');
  expect(part([call('a', null, null)], [call('a', null, null)]).cause).toBe('unknown');
  expect(part([call('a', { n: 1 }), call('b')], [bare('a'), bare('c')])).toEqual({ cause: 'calls', before: [1, 1] });
});
