import { describe, expect, it } from 'vitest';
import { evidenceOf } from '../fisher.ts';
import { minePatterns } from './mine.ts';
import { errorSignature } from './signature.ts';

let made = 0;
function session({ tools = ['search'], error = null, failed = false, ...rest } = {}) {
  return {
    id: `s-${made++}`,
    title: null,
    agent: 'helper',
    models: ['small'],
    experiment: null,
    outcome: failed ? 'failure' : 'success',
    failed: failed || rest.outcome === 'abandoned',
    version: null,
    environment: null,
    latencyMs: 1000,
    tier: 'hot',
    findings: [],
    problem: null,
    metadata: {},
    lastTool: tools.at(-1) ?? null,
    calls: tools.map((name, index) => ({ name, turn: index + 1, error: index === tools.length - 1 ? error : null })),
    ...rest,
  };
}

const many = (count, failures, fields = {}) =>
  Array.from({ length: count }, (_, n) =>
    session({ failed: n < failures, ...(typeof fields === 'function' ? fields(n) : fields) }),
  );
const mine = (groups, options = {}) => minePatterns({ sessions: groups.flat(), target: 'failed', ...options });
const labels = (groups, options) => mine(groups, options).patterns.map(({ label }) => label);

function noise(seed, count) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (prefix, choices) => `${prefix}${Math.floor(random() * choices)}`;
  return Array.from({ length: count }, () =>
    session({
      failed: random() < 0.2,
      agent: pick('agent', 3),
      models: [pick('model', 4)],
      latencyMs: 1000 * random(),
      tools: Array.from({ length: Math.floor(random() * 6) }, () => pick('tool', 8)),
    }),
  );
}

describe('evidenceOf', () => {
  it("gives the p-values of Fisher's tea tasting", () => {
    const cups = { sessions: 8, affected: 4 };
    expect(10 ** -evidenceOf({ sessions: 4, affected: 4 }, cups)).toBeCloseTo(1 / 70, 10);
    expect(10 ** -evidenceOf({ sessions: 4, affected: 3 }, cups)).toBeCloseTo(17 / 70, 10);
    expect(evidenceOf({ sessions: 4, affected: 1 }, cups)).toBe(0);
  });

  it('stays finite where the p-value is too small for a float', () => {
    expect(evidenceOf({ sessions: 5000, affected: 5000 }, { sessions: 10_000, affected: 5000 })).toBeCloseTo(3008.2, 1);
  });
});

it.each([
  ['Order A-4417 not found after 30s', 'Order <id> not found after <n>s'],
  ['ENOENT: open /srv/app/a.txt, line 12', 'ENOENT: open <path>, line <n>'],
  ['cannot read src/api/user.ts or C:\\Users\\me', 'cannot read <path> or <path>'],
  ['GET https://x.test/a?b=1 at 2026-01-31T10:00:00Z', 'GET <url> at <time>'],
  ['no job 550e8400-e29b-41d4-a716-446655440000 for a@b.test', 'no job <id> for <email>'],
  ['read/write needs 1,024.5 more', 'read/write needs <n> more'],
])('the signature of "%s"', (message, signature) => expect(errorSignature(message)).toBe(signature));

describe('minePatterns', () => {
  it('gives counts, rates, lift, sessions and a query', () => {
    const { patterns, ...totals } = mine(
      [many(20, 15, { tools: ['search', 'cache'] }), many(100, 5), many(9, 0, { outcome: 'running' })],
      { q: 'a OR b' },
    );
    expect(totals).toEqual({ target: 'failed', sessions: 120, affected: 20 });
    expect(patterns).toMatchObject([
      {
        sentence: 'The last tool called is cache: 15 of 20 such sessions failed (75%), against 5% of the others.',
        lift: 15,
        query: '(a OR b) lastTool:cache is:failed',
      },
    ]);
    expect(patterns[0].also.map(({ label }) => label)).toContain('The calls end with search → cache');
    expect(patterns[0].examples.map(({ outcome, turn }) => [outcome, turn])).toEqual(Array(15).fill(['failure', 2]));
  });

  it('lets neither a tiny group nor mere bulk win', () => {
    const groups = [
      many(2, 2, { tools: ['tiny'] }),
      many(4000, 480, { tools: ['bulk'] }),
      many(40, 30, { tools: ['real'] }),
      many(4000, 400),
    ];
    expect(labels(groups)).toEqual(['The last tool called is real']);
  });

  it('finds next to nothing in noise', () => {
    const alarms = Array.from({ length: 100 }, (_, seed) => noise(seed + 1, 300)).filter(
      (sessions) => labels([sessions]).length + labels([sessions], { target: 'slow' }).length > 0,
    );
    expect(alarms.length).toBeLessThanOrEqual(2);
    expect(labels([noise(1, 5000)])).toEqual([]);
  });

  it('drops a trait that a stronger one explains, and keeps one that sharpens it', () => {
    const explained = [many(40, 36, { tools: ['login', 'pay'] }), many(60, 3, { tools: ['login'] }), many(300, 15)];
    expect(labels(explained)).toEqual(['The last tool called is pay']);
    const weak = { models: ['weak'] };
    const sharpened = [many(200, 80, weak), many(20, 20, { ...weak, tools: ['search', 'pay'] }), many(500, 5)];
    expect(labels(sharpened)).toEqual(['The model is weak', 'The last tool called is pay']);
  });

  it.each([
    ['search fails with "no order <id>"', (n) => ({ error: `no order X-${n}` })],
    ['The model call fails with "<n> overloaded"', { problem: { message: 'The model call failed: 529 overloaded' } }],
    ['The agent loops', { findings: ['loop'] }],
    ['The model is large', { models: ['large'] }],
    ['version is 2.1', { metadata: { version: ['2.1'] } }],
    ['The version is 3', { version: '3' }],
    ['The environment is staging', { environment: 'staging' }],
    ['No tool is called', { tools: [] }],
    ['search is called 3 or more times in a row', { tools: ['search', 'search', 'search'] }],
  ])('finds that %s', (label, fields) => expect(labels([many(12, 11, fields), many(100, 5)])).toEqual([label]));

  it('finds an order of calls, and a topic', () => {
    const orders = [many(15, 14, { tools: ['pay', 'check', 'end'] }), many(90, 4, { tools: ['check', 'pay', 'end'] })];
    expect(mine(orders).patterns).toMatchObject([{ label: 'The calls end with check → end', query: null }]);
    const refunds = many(15, 14);
    const topics = [{ label: 'refund', sessionIds: refunds.map(({ id }) => id) }];
    expect(labels([refunds, many(90, 4)], { topics })).toEqual(['The topic is "refund"']);
  });

  it('finds a tool that is not called', () => {
    const skipping = many(12, 11, { tools: ['search'] });
    expect(labels([skipping, many(100, 5, { tools: ['get_policy', 'search'] })])).toEqual(['get_policy is not called']);
  });

  it('compares only within an agent', () => {
    const novice = many(100, 60, { agent: 'novice', models: ['tiny'], tools: ['guess'] });
    const { patterns } = mine([novice, many(12, 11, { tools: ['cache'] }), many(100, 5)]);
    expect(patterns).toMatchObject([
      { agent: 'helper', query: 'agent:helper lastTool:cache is:failed', rateWithout: 0.05 },
    ]);
  });

  it('ignores traits that restate the outcome', () => {
    const gaveUp = many(20, 0, { outcome: 'abandoned', findings: ['abandonment'], metadata: { reward: ['0'] } });
    expect(mine([gaveUp, many(100, 0)])).toMatchObject({ affected: 20, patterns: [] });
  });

  it('measures slowness against the same agent, and takes no tie for slow', () => {
    const groups = [
      many(12, 0, { tools: ['search', 'crawl'], latencyMs: 9000 }),
      many(88, 0, (n) => ({ latencyMs: 100 + n })),
      many(100, 0, { agent: 'batch', latencyMs: 60_000 }),
      many(5, 0, { agent: 'rare', latencyMs: 99_000 }),
    ];
    expect(mine(groups, { target: 'slow' })).toMatchObject({
      sessions: 200,
      affected: 12,
      patterns: [{ lift: null, query: 'agent:helper lastTool:crawl latency:>=9000ms -outcome:running' }],
    });
  });
});
