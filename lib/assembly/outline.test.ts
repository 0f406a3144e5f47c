import { expect, test } from 'vitest';
import { agent, chat, record, sessionOf, text } from '../../test/events.ts';
import { contextView } from '../views/context-view.ts';
import { drawPlan } from '../views/plan.ts';
import { movedIn } from '../views/reordering.ts';
import { outlineOf } from '../views/turns.ts';

const sessionWith = (...list) => sessionOf(...list.map((fields, n) => record({ turn: n + 1, ...fields })));
const column = (name, ...list) => outlineOf(sessionWith(...list)).map((turn) => turn[name]);
const contextAt = (session, index) => contextView(session, session.turns[index - 1], 1000);

test('a plan stays in force until it is restated, and stands at its step in progress', () => {
  const long = `[x] ${'Read '.repeat(100)}\n[ ] Test\n[>] Fix`;
  const steps = column('planStep', {}, { plan_state: '- [ ] Read - [ ] Fix' }, {}, { plan_state: long }, {});
  expect(steps).toEqual([null, '☐ Read', '☐ Read', '◐ Fix', '◐ Fix']);
});

test.each([
  ['["Find it","Fix it"]', '1. Find it\n2. Fix it'],
  ['{"steps":[{"step":"Find","status":"completed"},{"title":"Fix","done":false}]}', '☑ Find\n☐ Fix'],
  ['[{"content":"Pay","status":"blocked"}]', '1. Pay (blocked)'],
  ['[x] Find\n[>] Fix a[x] and b [x] c', '☑ Find\n◐ Fix a[x] and b [x] c'],
  ['[1,2]', '[1,2]'],
])('the plan %s is drawn as steps, if it has any', (plan, drawn) => {
  expect(drawPlan(plan)).toBe(drawn);
});

test('an agent that is named once goes on', () => {
  expect(column('agent', { agent: 'a' }, {}, { agent: 'b' }, {})).toEqual(['a', 'a', 'b', 'b']);
});

test('a turn repeats the one before only if it also says the same', () => {
  const poll = { tool_call: { name: 'poll' }, tool_result: 'busy' };
  const differing = [{ response: 'Still busy' }, { reasoning: 'Wait' }, { attempt: 4 }];
  expect(column('repeatOf', poll, poll, ...differing.map((fields) => ({ ...poll, ...fields })))).toEqual([
    null,
    1,
    null,
    null,
    null,
  ]);
});

test('the fewest messages count as moved, and none where a window slides over repeats', () => {
  expect(movedIn([...'abcd'], [...'adbcx'], [4])).toEqual([1]);
  expect(movedIn([...'yayb'], [...'ayb'], [])).toEqual([]);
  const [a, b] = ['first', 'second'].map((words) => text('user', words));
  expect(contextAt(sessionWith({ context: [a, b] }, { context: [b, a] }), 2).movedAt).toHaveLength(1);
});

test('after a hand-off, the context is compared with that of the agent before', () => {
  const call = (id, parent, prompt, tool) =>
    chat({
      id,
      parent,
      input: [text('system', prompt), text('user', 'Refund me')],
      'gen_ai.tool.definitions': JSON.stringify([{ name: tool }, { name: 'ask', description: prompt }]),
    });
  const session = sessionOf(
    agent({ id: 1, agentName: 'triage', ms: 5 }),
    call(2, 1, 'Route it', 'transfer'),
    agent({ id: 10, at: 10, agentName: 'billing' }),
    call(11, 10, 'Handle money', 'refund'),
  );
  expect(contextAt(session, 2)).toMatchObject({
    previousTurn: 1,
    rewritten: [{ removed: 0, added: 0 }],
    toolChanges: { added: ['refund'], removed: ['transfer'], changed: ['ask'] },
    previousTools: [{ name: 'transfer' }, { name: 'ask', description: 'Route it' }],
  });
});

test('a context that its sender rebuilt says so', () => {
  const context = [text('user', 'Hello')];
  const session = sessionWith({ context, context_rebuilt: true }, { context });
  expect(contextAt(session, 1).source).toBe('rebuilt');
  expect(contextAt(session, 2)).toMatchObject({ source: 'sent', previousRebuilt: true });
});
