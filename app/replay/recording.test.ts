import { expect, test } from 'vitest';
import { contextMeasure } from './context-size.ts';
import { inTurnOrder, searchFor, stepFrom } from './find/search.ts';
import { growthBars } from './inspector/growth.ts';
import { foldLoops, shownEntry } from './loops.ts';
import { agentLabel, annotateTurns } from './recording.ts';

const PLAIN = {
  run: 1,
  agent: 'lead',
  depth: 0,
  thread: 1,
  tools: ['look'],
  planState: null,
  planStep: null,
  notes: [],
  repeatOf: null,
  inputTokens: null,
  contextLength: null,
};
const entriesOf = (...turns) =>
  annotateTurns(
    turns.map((fields, n) => ({ ...PLAIN, index: n + 1, ...fields })),
    { runs: [], findings: [], feedback: [] },
  );

test('parallel tasks of one sub-agent keep their own names, plans and context sizes', () => {
  const helper = (thread, planState, inputTokens) => ({ agent: 'helper', depth: 1, thread, planState, inputTokens });
  const entries = entriesOf({}, helper(2, 'a', 10), helper(3, 'b', 70), helper(2, 'a', 30), helper(3, 'c', 90));
  expect(entries.map(agentLabel).slice(0, 4)).toEqual(['lead', 'helper, task 1', 'helper, task 2', 'helper, task 1']);
  expect(entries.map((entry) => entry.agentChanged)).toEqual([false, true, true, true, true]);
  expect(entries.map((entry) => entry.planRevised)).toEqual([false, false, false, false, true]);
  expect(entries[3].context).toEqual({ size: 30, before: 10, unit: 'tokens' });
});

test('three turns alike fold; two, or a turn with a note, do not', () => {
  const entries = entriesOf(
    {},
    { repeatOf: 1 },
    {},
    { repeatOf: 3 },
    { repeatOf: 4 },
    { repeatOf: 5, notes: ['pause'] },
  );
  const rows = foldLoops(entries, new Set());
  expect(rows.map(({ key }) => key)).toEqual([1, 2, 3, 6]);
  expect([shownEntry(rows[2], entries[4]).index, shownEntry(rows[2], entries[5]).index]).toEqual([5, 3]);
  expect(foldLoops(entries, new Set([3]))).toHaveLength(6);
});

test('a turn with a rating or a note is not folded into a loop', () => {
  const entries = entriesOf(...Array.from({ length: 8 }, (_, n) => ({ repeatOf: n || null })));
  entries[4].feedback.push({ comment: 'Here' });
  expect(foldLoops(entries, new Set()).map(({ key }) => key)).toEqual([1, 5, 6]);
});

test('a turn that names no agent is no hand-off', () => {
  const entries = entriesOf({ agent: null }, {}, { agent: 'billing' });
  expect(entries.map((entry) => entry.agentChanged)).toEqual([false, false, true]);
});

test('a compaction keeps its bar among thousands of turns', () => {
  const entries = entriesOf(
    ...Array.from({ length: 2000 }, (_, n) => ({
      contextLength: n === 1234 ? 5 : 900,
      notes: n === 1234 ? ['compaction'] : [],
    })),
  );
  const bars = growthBars(entries, contextMeasure(entries));
  expect(bars).toHaveLength(80);
  expect(bars.filter((bar) => bar.compacted)).toMatchObject([{ turn: { index: 1235 }, size: 5 }]);
});

test('typed text is a phrase, never a query', () => {
  expect(searchFor('status: "fail', 'refund').highlighter('Status: failed refund')).toEqual([[0, 14]]);
  expect(searchFor('', 'outcome:failure refund -card').words).toBe('refund');
  expect([searchFor('', 'outcome:failure'), searchFor('', '(broken'), searchFor('"', '')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('matches are stepped through from the current turn, and wrap round', () => {
  const matches = inTurnOrder([{ turn: 5 }, { turn: null }, { turn: 2 }]);
  expect(matches.map(({ turn }) => turn)).toEqual([2, 5, null]);
  expect(stepFrom(matches, { position: null, turn: 5 }, 1)).toBe(1);
  expect(stepFrom(matches, { position: null, turn: 5 }, -1)).toBe(0);
  expect(stepFrom(matches, { position: 2, turn: 5 }, 1)).toBe(0);
});
