import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY } from '../../lib/units.ts';
import { agentSpans, deliveries, seeded } from '../../test/arbitraries.ts';
import { agent, chat, span, text, traceId } from '../../test/events.ts';
import { openStore } from '../../test/store.ts';

async function everything(store) {
  const all = [];
  for (const id of await store.ids()) all.push([await store.session(id), await store.exported(id)]);
  return all;
}

test('any batching, order and resending of spans gives the same sessions', async () => {
  const store = openStore({ sampleRate: 1 });
  let projects = 0;
  const received = async (batches) => {
    store.project = `p${projects++}`;
    for (const batch of batches) await store.spans(...batch);
    return everything(store);
  };
  const cases = agentSpans().chain((spans) => fc.tuple(fc.constant(spans), deliveries(spans)));
  await fc.assert(
    fc.asyncProperty(cases, async ([spans, batches]) => {
      expect(await received(batches)).toEqual(await received([spans]));
    }),
    seeded(40),
  );
  expect(store.errors).toEqual([]);
});

test('archiving and restoring lose nothing', async () => {
  const store = openStore({ sampleRate: 1, hotFailed: 7 * DAY });
  let projects = 0;
  const content = async () =>
    (await everything(store)).map(([{ session, verdictAt, ...detail }, exported]) => [
      session.tokens,
      detail,
      exported,
    ]);
  await fc.assert(
    fc.asyncProperty(agentSpans(), async (spans) => {
      store.project = `p${projects++}`;
      await store.spans(...spans);
      const ids = await store.ids();
      const original = await content();
      await store.maintainAfter(8 * DAY);
      expect([await store.ids('tier:cold'), await content()]).toEqual([ids, original]);
      for (const id of ids) await store.writer.restore(store.project, id);
      expect([await store.ids('tier:hot'), await content()]).toEqual([ids, original]);
    }),
    seeded(15),
  );
});

test('of two versions of a span, the same one wins in either order', async () => {
  const store = openStore();
  const versions = [chat({ id: 2, output: null }), chat({ id: 2, ms: 50 })];
  for (const [project, order] of [
    ['x', versions],
    ['y', versions.toReversed()],
  ]) {
    store.project = project;
    for (const version of order) await store.spans(version);
    expect((await store.session(traceId(1))).turns).toMatchObject([{ response: 'Done.' }]);
  }
});

test('when a late id renames a session, its trace id, feedback and pin follow', async () => {
  const store = openStore();
  await store.spans(chat({ id: 2 }));
  await store.feedback({ session_id: traceId(1), value: 'down' });
  await store.records({ session_id: traceId(1), outcome: 'failure' });
  await store.writer.setPinned('default', traceId(1), true);
  await store.spans(agent({ 'session.id': 'named' }));
  expect(await store.ids()).toEqual(['named']);
  expect(await store.session(traceId(1))).toMatchObject({
    session: { id: 'named', pinned: true, outcome: 'failure' },
    feedback: [{ value: 'down' }],
  });
});

test('feedback stays with its turn when a late span changes the numbering', async () => {
  const store = openStore();
  await store.spans(chat({ id: 5, 'session.id': 's', output: [text('assistant', 'Rated')] }));
  const rating = { session_id: 's', value: 0, turn: 1 };
  await store.feedback(rating);
  await store.spans(chat({ id: 2 }));
  await store.feedback(rating);
  expect(await store.session('s')).toMatchObject({
    turns: [{}, { response: 'Rated' }],
    feedback: [{ turn: 2, negative: true }],
  });
});

test('a record with an id replaces its earlier self', async () => {
  const store = openStore();
  for (const response of ['Draft', 'Final']) await store.records({ session_id: 's', id: 'one', turn: 1, response });
  expect((await store.session('s')).turns).toMatchObject([{ response: 'Final' }]);
});

test('objects where text is expected hold nothing up', async () => {
  const store = openStore();
  const odd = { toString: 1 };
  await store.spans(
    chat({
      id: 2,
      'session.id': 's',
      output: [{ role: 'assistant', parts: [{ type: odd }] }],
      'turnreel.outcome': odd,
    }),
  );
  await store.feedback({ session_id: 's', name: 'odd', value: odd });
  expect([store.errors, await store.ids('feedback:*')]).toEqual([[], ['s']]);
});

test('a health check waits unlisted, then goes', async () => {
  const store = openStore();
  await store.spans(span({ id: 1, name: 'GET /health' }));
  expect(await store.status()).toMatchObject({ sessions: 0, unlisted: 1 });
  await expect(store.session(traceId(1))).rejects.toMatchObject({ code: 'not_found' });
  await store.maintainAfter(DAY);
  expect(await store.status()).toMatchObject({ sessions: 0, unlisted: 0 });
});

test('acknowledged events that were not yet built are built after a restart', async () => {
  const first = openStore();
  await first.append([{ address: { kind: 'trace', id: traceId(1) }, event: chat({ id: 2 }) }]);
  await first.close();
  const second = openStore({}, first.dataDir);
  expect(await second.status()).toMatchObject({ backlog: 1, sessions: 0 });
  await second.writer.catchUp();
  expect(await second.status()).toMatchObject({ backlog: 0, sessions: 1 });
});

test('projects do not see each other', async () => {
  const store = openStore();
  await store.records({ session_id: 's', turn: 1, response: 'private words' });
  store.project = 'other';
  expect([await store.ids(), await store.ids('private'), (await store.stats()).sessions]).toEqual([[], [], 0]);
  await expect(store.session('s')).rejects.toMatchObject({ code: 'not_found' });
});
