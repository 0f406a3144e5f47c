import { expect, test } from 'vitest';
import { agent, answers, asks, chat, record, sessionOf, span, text, tool } from '../../test/events.ts';
import { soughtPhrases } from '../query/highlight.ts';
import { parseQuery } from '../query/parse.ts';
import { contextView } from './context-view.ts';
import { matchesIn } from './matches.ts';
import { outlineOf } from './turns.ts';
import { waterfallOf } from './waterfall.ts';

const contextAt = (session, index, limit = 1000) => contextView(session, session.turns[index - 1], limit);
const question = text('user', 'Find it');
const request = asks(['a', 'search']);
const offering = (...tools) => ({ 'gen_ai.tool.definitions': JSON.stringify(tools) });

test('a changed system prompt, a trimmed result and changed tools are told apart from new messages', () => {
  const session = sessionOf(
    chat({
      id: 2,
      input: [text('system', 'Be brief'), question, request, answers('a', 'A long result')],
      ...offering('search', { name: 'read' }),
    }),
    chat({
      id: 3,
      input: [text('system', 'Explain'), question, request, answers('a', '[cleared]'), question],
      ...offering({ name: 'read', description: 'New' }, 'write'),
    }),
  );
  expect(contextAt(session, 2)).toMatchObject({
    source: 'sent',
    previousTurn: 1,
    addedAt: [0, 3, 4],
    removed: [{ role: 'system' }, { role: 'tool' }],
    rewritten: [
      { removed: 0, added: 0 },
      { removed: 1, added: 1 },
    ],
    toolChanges: { added: ['write'], removed: ['search'], changed: ['read'] },
    sizeByRole: { system: 7, user: 14 },
    contextWindow: 128_000,
  });
});

test("a context that was not sent is rebuilt from the same agent's earlier turns, and says so", () => {
  const session = sessionOf(
    record({
      turn: 1,
      system: 'Be brief',
      input: 'Find it',
      tool_call: { name: 'delegate' },
      tool_result: 'x'.repeat(2000),
    }),
    record({ turn: 2, subagent: 'one', input: 'Look', response: 'Seen' }),
    record({ turn: 3, response: 'Found' }),
  );
  expect(contextAt(session, 3)).toMatchObject({
    source: 'rebuilt',
    previousTurn: 1,
    messages: [{ role: 'system' }, question, { role: 'assistant' }, { role: 'tool', cut: true, length: 2000 }],
    addedAt: [2, 3],
    removed: [],
  });
  expect(contextAt(session, 2).messages).toMatchObject([text('user', 'Look')]);
  expect(contextAt(sessionOf(chat({ id: 2, input: null })), 1).source).toBe('unknown');
});

test('rebuilding carries on from the last context that was sent', () => {
  const session = sessionOf(
    record({ turn: 1, context: [text('user', 'Earlier'), question], response: 'Which?' }),
    record({ turn: 2, input: 'That' }),
  );
  expect(contextAt(session, 2).messages.map(({ parts }) => parts[0].content)).toEqual([
    'Earlier',
    'Find it',
    'Which?',
    'That',
  ]);
});

test('a context that is sent after one that was rebuilt differs only by what is new', () => {
  const history = [question, text('assistant', 'Which?'), text('user', 'That')];
  const session = sessionOf(
    record({ turn: 1, input: 'Find it', response: 'Which?' }),
    record({ turn: 2, context: history }),
  );
  expect(contextAt(session, 2)).toMatchObject({ added: history.slice(1), removed: [] });
});

test('the outline marks repeats and compaction', () => {
  const history = Array.from({ length: 10 }, (_, i) => text(i % 2 ? 'user' : 'assistant', `Line ${i}`));
  const session = sessionOf(
    chat({ id: 2, input: history, output: [request] }),
    chat({ id: 3, input: [text('system', 'Summary'), history[0]], output: [request] }),
  );
  expect(outlineOf(session)).toMatchObject([
    { repeatOf: null, contextLength: 60 },
    { repeatOf: 1, contextLength: 13, notes: ['compaction'] },
  ]);
});

test('a span that no dialect knows shows in the waterfall, under its turn', () => {
  const session = sessionOf(
    agent(),
    chat({ id: 2, output: [request] }),
    tool({ id: 3, toolName: 'search' }),
    span({ id: 4, parent: 3, name: 'SELECT' }),
  );
  expect(waterfallOf(session)).toMatchObject([
    { kind: 'agent', turn: null },
    { kind: 'model' },
    { kind: 'tool' },
    { name: 'SELECT', depth: 2, startMs: 4, turn: 1 },
  ]);
});

test('matches name their turn and layer, and show the words as written', () => {
  const session = sessionOf(
    record({ turn: 1, reasoning: 'In Zürich, maybe', response: 'Zurichberg' }),
    record({ turn: 2, tool_call: { name: 'get' }, tool_result: '["\\u6771\\u4eac\\u90fd"]' }),
  );
  expect([...matchesIn(session, soughtPhrases(parseQuery('zurich OR 東京 -maybe')))]).toEqual([
    { turn: 1, layer: 'reasoning', before: 'In ', text: 'Zürich', after: ', maybe' },
    { turn: 2, layer: 'execution', before: '', text: '東京', after: '都' },
  ]);
});
