import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Pipeline } from '../../ingest/pipeline.ts';
import { parseQuery } from '../../lib/query/parse.ts';
import { DAY } from '../../lib/units.ts';
import { chat, noise, text, traceId } from '../../test/events.ts';
import { holdsText, segmentsIn } from '../../test/folders.ts';
import { plain } from '../../test/records.ts';
import { asStore, openStore } from '../../test/store.ts';

const arrivalsOf = (...spans) => spans.map((event) => ({ address: { kind: 'trace', id: event.traceId }, event }));
const call = (trace, id, prompt) => ({ ...chat({ id, input: [text('user', prompt)] }), traceId: traceId(trace) });

test("after the database is restored under a running server, no chunk copies from another's history", async () => {
  const lost = openStore();
  const restored = openStore();
  let current = lost;
  const methods = new Proxy({}, { get: (_, name) => current.writer[name] });
  const pipeline = new Pipeline(asStore(methods), { redact: [], content: 'keep' });
  for (const id of [2, 4]) await pipeline.accept('ours', arrivalsOf(call(1, id, `ours ${noise(1, 3000)}`)));
  current = restored;
  for (const id of [2, 4]) await pipeline.accept('theirs', arrivalsOf(call(2, id, `marmalade ${noise(2, 3000)}`)));
  await restored.writer.catchUp();
  await pipeline.accept('ours', arrivalsOf(call(1, 3, `ours ${noise(1, 3000)}`)));
  await restored.writer.catchUp();
  restored.project = 'ours';
  expect(restored.errors).toEqual([]);
  expect((await restored.exported(traceId(1))).includes('marmalade')).toBe(false);
});

test('redaction reaches a rating that was replaced after its session went cold', async () => {
  const secret = 'ghp_zq7plumotter41zq7plumotter41zq7plumo';
  const store = openStore({ sampleRate: 1 });
  await store.records(plain('s'));
  await store.feedback({ session_id: 's', id: 'note', comment: secret });
  await store.maintainAfter(100 * DAY);
  await store.feedback({ session_id: 's', id: 'note', comment: 'Never mind' });
  await store.writer.reindex('default', { query: parseQuery(''), redact: ['secrets'] });
  expect(holdsText(store.dataDir, secret)).toBe(false);
});

test('deleting a session keeps the waiting events of another session in the same trace', async () => {
  const store = openStore({ sampleRate: 1 });
  await store.spans(chat({ id: 2, 'session.id': 'stays' }), chat({ id: 3, 'session.id': 'goes' }));
  await store.maintainAfter(100 * DAY);
  const [segment] = segmentsIn(store.dataDir);
  renameSync(segment, `${segment}.away`);
  await store.spans(chat({ id: 4, 'session.id': 'stays' }), chat({ id: 5, 'session.id': 'goes' }));
  await store.writer.deleteSession('default', 'goes');
  renameSync(`${segment}.away`, segment);
  await store.writer.catchUp();
  expect([await store.ids(), (await store.summary('stays')).turnCount]).toEqual([['stays'], 2]);
});

test('an acknowledged event saves its session from retention when its trace names two sessions', async () => {
  const store = openStore({ sampleRate: 1, retention: 10 * DAY });
  await store.records(plain('a'), plain('b'));
  store.advance(9 * DAY);
  await store.append(arrivalsOf(chat({ id: 2, 'session.id': 'a' }), chat({ id: 3, 'session.id': 'b' })));
  store.advance(2 * DAY);
  await store.writer.maintainSome();
  await store.writer.catchUp();
  expect((await store.list()).map(({ turnCount }) => turnCount)).toEqual([2, 2]);
});

test('an archive that hangs under a rebuild holds up no other session', async () => {
  const store = openStore({ sampleRate: 1 });
  await store.records(plain('cold'));
  await store.maintainAfter(100 * DAY);
  const { archive } = (await store.opened).context;
  const asked = new Promise((resolve) => {
    archive.read = () => new Promise(() => resolve());
  });
  const rebuilt = store.writer.reindex('default', { query: parseQuery('') }).catch(({ message }) => message);
  await asked;
  await store.records(plain('new'));
  expect([(await store.ids()).length, await rebuilt]).toEqual([2, expect.stringContaining('does not answer')]);
});
