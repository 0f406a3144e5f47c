// The requests that are timed against a month of sessions.
import { getJson } from './http.js';
import { AGENTS, MODELS, PLANS, TOOLS, USER_COUNT } from './month-of-sessions.js';
import { WORDS } from './random.js';

const SORTS = ['-started', '-cost', '-latency', '-tokens', '-turns', 'started', 'cost'];

/** Values are picked evenly, so rare ones are asked for as often as common ones. */
const FILTERS = [
  () => '',
  (random) => `agent:${random.pick(AGENTS)}`,
  (random) => `model:${random.pick(MODELS)}`,
  (random) => `tool:${random.pick(TOOLS)}`,
  (random) => `lastTool:${random.pick(TOOLS)}`,
  (random) => `failedTool:${random.pick(TOOLS)}`,
  (random) => `user:user-${random.rank(USER_COUNT)}`,
  (random) => `outcome:${random.pick(['success', 'failure', 'abandoned', 'paused'])}`,
  (random) => `tier:${random.pick(['held', 'hot', 'cold', 'dropped'])}`,
  (random) => `meta.plan:${random.pick(PLANS)}`,
  (random) => random.pick(['feedback:negative', 'score.helpful:<0.5', 'tag:beta', 'finding:loop', 'kept:slow']),
  (random) => random.pick(['cost:>0.05', 'latency:>10s', 'latency:>p95', 'tokens:>20000', 'turns:>20']),
  (random) => `outcome:failure agent:${random.pick(AGENTS)} started:>-${random.pick([1, 7, 30])}d`,
  (random) => `model:${random.pick(MODELS)} tool:${random.pick(TOOLS)} cost:>0.01`,
  (random) => `agent:${random.pick(AGENTS)} -outcome:success`,
  (random) => random.pick(['active:>-1h', 'active:>-7d', 'active:>-9d active:<-8d']),
];

const SEARCHES = [
  (random) => random.pick(WORDS.slice(0, 100)),
  (random) => random.pick(WORDS),
  (random) => `${random.favour(WORDS)} ${random.favour(WORDS)}`,
  (random) => `"${random.favour(WORDS)} ${random.favour(WORDS)}"`,
  (random) => `${random.favour(WORDS)} agent:${random.pick(AGENTS)}`,
];

const ZONES = ['Europe/Berlin', 'America/Los_Angeles', 'Asia/Kolkata', 'UTC'];

const pathTo = (route, params = {}) => `/api/${route}?${new URLSearchParams(params)}`;
const listPath = (q, sort = '-started', limit = 50) => pathTo('sessions', { q, sort, limit });
const sessionsPage = (timeZone) => [listPath(''), pathTo('stats'), pathTo('histogram', { timeZone }), pathTo('fields')];

/** What each page asks for when it opens. A browser asks for all at once, and the page is timed until the last reply. */
const LIVE = '-task:* -env:rerun';

const PAGES = [
  ['Sessions', sessionsPage],
  ['Sessions by model', (timeZone) => [...sessionsPage(timeZone), pathTo('groups', { by: 'model', timeZone })]],
  [
    'Overview',
    (timeZone) => [pathTo('overview', { q: LIVE, range: '7d', timeZone }), pathTo('groups', { by: 'agent' })],
  ],
  ['Overview of 30 days', (timeZone) => [pathTo('overview', { q: LIVE, range: '30d', timeZone })]],
  ['Changes', () => [pathTo('changes', { q: LIVE })]],
  ['Comparison', () => [pathTo('compare', { a: 'agent:sales version:1', b: 'agent:sales version:2' })]],
  ['Tool calls', () => [pathTo('tools'), pathTo('tool-calls', { limit: 100 })]],
  ['Storage', () => [pathTo('storage')]],
  ['Evals', () => [pathTo('experiments')]],
];

/** They compare the newest 10,000 sessions, however many are stored. */
const ANALYSES = [
  ['Patterns', () => [pathTo('patterns')]],
  ['Topics', () => [pathTo('topics')]],
];

const FIGURES = [
  (q) => pathTo('stats', { q }),
  (q) => pathTo('histogram', { q, timeZone: ZONES[0] }),
  (q) => pathTo('tools', { q }),
  (q, random) => pathTo('groups', { q, by: random.pick(['model', 'agent', 'tool', 'outcome', 'cost', 'started']) }),
];

export const LISTS = {
  name: 'Filtered and sorted list',
  targetMs: 50,
  perRound: 3,
  paths: (random) => [listPath(random.pick(FILTERS)(random), random.pick(SORTS))],
};

export const ANY_FIGURES = {
  name: 'Figures for a query',
  targetMs: 1500,
  perRound: 0.4,
  isHeavy: true,
  paths: (random) => [random.pick(FIGURES)(random.pick(FILTERS)(random), random)],
};

/** Each kind of request: its name, its target in milliseconds, how many a round has on average, and a maker of paths. */
export async function queryMix(url) {
  const opening = async (tier) => {
    const { sessions } = await getJson(url + listPath(`tier:${tier}`, '-tokens', 500));
    if (sessions.length === 0) throw new Error(`The store has no ${tier} session. Build a larger one.`);
    const paths = (random) => [`/api/sessions/${random.pick(sessions).id}`];
    return { name: `Open a ${tier} session`, targetMs: 50, perRound: 1, paths };
  };
  const firstView =
    (perRound) =>
    ([name, pathsIn]) => ({
      name: `${name} page`,
      targetMs: 300,
      perRound,
      paths: (random) => pathsIn(random.pick(ZONES)),
    });
  return [
    LISTS,
    await opening('hot'),
    await opening('cold'),
    { name: 'Text search', targetMs: 200, perRound: 1, paths: (random) => [listPath(random.pick(SEARCHES)(random))] },
    ...PAGES.map(firstView(0.2)),
    ...ANALYSES.map((page) => ({ ...firstView(0.03)(page), isHeavy: true })),
    ANY_FIGURES,
  ];
}
