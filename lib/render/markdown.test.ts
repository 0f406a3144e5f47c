import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { noise, record, sessionOf } from '../../test/events.ts';
import { summarize } from '../assembly/summarize.ts';
import { runViews, turnView } from '../views/turns.ts';
import { sessionAsMarkdown } from './markdown.ts';

function detailOf(records, changes = {}) {
  const session = sessionOf(...records.map((fields, i) => record({ turn: i + 1, ...fields })));
  return {
    session: { ...summarize(session), id: 's', startedAt: '2026-01-01T00:00:00.000Z', tier: 'held' },
    turns: session.turns.map((turn) => turnView(turn, Infinity)),
    nextFrom: null,
    runs: runViews(session),
    findings: [],
    suspects: [],
    feedback: session.feedback,
    metadata: session.metadata,
    ...changes,
  };
}

const call = (page, result = `page ${page}`) => ({ tool_call: { name: 'read', args: { page } }, tool_result: result });
const html = (markdown) => renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown));
const outsideCode = (markdown) => html(markdown).replace(/<code[^>]*>.*?<\/code>/gs, '');

function longSession(turns, resultLength) {
  const records = Array.from({ length: turns }, (_, i) => call(i + 1, noise(i, resultLength)));
  records[0].input = 'Read the book';
  records[19] = call(20, { error: 'Page torn out' });
  records.push({ response: 'The butler did it.' });
  return detailOf(records, { findings: [{ kind: 'invented_id', turns: [30], message: 'Made up' }] });
}

test('has the header, then every layer of every turn', () => {
  const markdown = sessionAsMarkdown(
    detailOf([
      {
        input: 'Where is it?',
        reasoning: 'Search first.',
        plan_state: 'step 1',
        model_call: { model: 'own', tokens_in: 1200, tokens_out: 30, cost_usd: 0.02 },
        ...call(1, { error: 'No such page' }),
      },
      { response: 'Lost.', outcome: 'failure', feedback: { name: 'thumbs', value: 'down', comment: 'Useless' } },
    ]),
  );
  expect(markdown).toContain('- **Outcome:** failure\n- **Problem:** `read failed: No such page` (turn 1)');
  expect(markdown).toContain('2 turns, 1 tool call (1 failed), 1,200 tokens in, 30 out, $0.0200');
  expect(markdown).toContain('- `thumbs` = `down` (negative, turn 2): `Useless`');
  expect(markdown).toMatch(/Where is it.*Search first.*step 1.*\{"page":1\}.*Tool error.*## Turn 2.*Lost\./s);
  expect(markdown).not.toMatch(/left out|Shortened/);
});

test('folds identical turns, but not changing results or turns whose content is unknown', () => {
  const headings = (records) => sessionAsMarkdown(detailOf(records)).match(/^## .*/gm);
  expect(headings([call(1), call(1), call(1), call(1, 'changed')])).toEqual([
    '## Turns 1–3 (the same 3 times)',
    '## Turn 4',
  ]);
  expect(headings([{ model_call: { model: 'm' } }, { model_call: { model: 'm' } }])).toHaveLength(2);
});

test('trace text never leaves its fence or span, shortened or not, and maxChars holds', () => {
  const pieces = ['`', '``', '```', '````', '~~~', '\n', '\r', ' ', '# ', '*', '\\', '<b>', '🧥', 'x'.repeat(90)];
  const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => [...parts, 'LEAK'].join(''));
  fc.assert(
    fc.property(hostile, hostile, fc.option(fc.nat(3000), { nil: undefined }), (a, b, maxChars) => {
      const text = `${a}${b}${a.slice(0, -4)}`;
      const turn = { input: text, agent: text, tags: [text], model_call: { model: text }, [text]: text };
      const detail = detailOf([
        { ...turn, tool_calls: [{ name: text, args: text, result: text.repeat(5), error: text }] },
        { response: text, feedback: { name: text, value: text, comment: text, source: text } },
      ]);
      const markdown = sessionAsMarkdown(detail, { maxChars });
      expect(markdown.length).toBeLessThanOrEqual(maxChars ?? Infinity);
      expect(markdown.isWellFormed()).toBe(true);
      expect(outsideCode(markdown)).not.toContain('LEAK');
      expect(outsideCode(`${markdown}\n\nAFTER`)).toContain('AFTER');
    }),
    { numRuns: 60 },
  );
});

test('a limit that the whole session meets changes nothing', () => {
  const detail = longSession(40, 500);
  const whole = sessionAsMarkdown(detail);
  expect(sessionAsMarkdown(detail, { maxChars: whole.length })).toBe(whole);
  expect(sessionAsMarkdown(detail, { maxChars: whole.length - 1 }).length).toBeLessThan(whole.length);
});

test('shortens long results before it leaves out any turn, and uses the room it has', () => {
  const markdown = sessionAsMarkdown(longSession(40, 5000), { maxChars: 60_000 });
  expect(markdown.match(/^## Turn /gm)).toHaveLength(41);
  expect(markdown).toMatch(/\[… [\d,]+ characters left out …\]/);
  expect(markdown.length).toBeGreaterThan(59_000);
});

test('then leaves out middle turns, keeping the request, the answer, errors and findings', () => {
  const markdown = sessionAsMarkdown(longSession(2000, 1000), { maxChars: 4000 });
  expect(markdown.length).toBeLessThanOrEqual(4000);
  expect(markdown).toMatch(/## Turn 1\n.*Read the book.*## Turn 20\n.*Page torn out.*## Turn 30\n.*The butler did it/s);
  expect(markdown).toContain('_Turns 21–29 left out (9 tool calls)._');
  expect(markdown).toContain('_Shortened to fit 4,000 characters._');
});

test('a session that is all errors still shows its request and answer, and counts the errors left out', () => {
  const failures = Array.from({ length: 300 }, (_, i) => call(i, { error: `Broken ${i}` }));
  const markdown = sessionAsMarkdown(detailOf([{ input: 'Go', ...call(1) }, ...failures, { response: 'Gave up' }]), {
    maxChars: 2000,
  });
  expect(markdown).toMatch(/\nGo\n.*left out \(\d+ tool calls; \d+ turns with an error\).*\nGave up\n/s);
});

test('a dismissed finding is marked, and no longer keeps its turn', () => {
  const detail = longSession(200, 1000);
  detail.findings[0].dismissed = true;
  const markdown = sessionAsMarkdown(detail, { maxChars: 4000 });
  expect(markdown).toContain('- invented_id (turn 30), dismissed as a false alarm: `Made up`');
  expect(markdown).not.toContain('## Turn 30\n');
});
