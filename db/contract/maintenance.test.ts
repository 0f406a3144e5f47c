import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readFeedback } from '../../ingest/feedback.ts';
import { readTurnRecord } from '../../ingest/turn-records.ts';
import { DAY, HOUR, MINUTE } from '../../lib/units.ts';
import { agent, chat, traceId } from '../../test/events.ts';
import { holdsText, segmentsIn, tempFolder } from '../../test/folders.ts';
import { crowd, plain } from '../../test/records.ts';
import { openStore, POSTGRES } from '../../test/store.ts';

/** A store in which "planner" is past its warm-up, and nothing is sampled. */
async function busyStore(policy) {
  const store = openStore({ sampleRate: 0, ...policy });
  await store.records(...crowd(100));
  return store;
}

describe('verdicts', () => {
  test('each reason keeps a session, reads the same before and after, and can be queried', async () => {
    const store = await busyStore();
    await store.records(
      plain('error', { tool_call: { name: 'go' }, tool_result: { error: 'no' }, outcome: 'success' }),
      plain('feedback', { feedback: { value: 'down' } }),
      plain('slow', { model_call: { duration_ms: 9000 } }),
      plain('warmup', { agent: 'newcomer' }),
      plain('unfinished', { outcome: 'paused' }),
      plain('eval', { task_id: 7 }),
      plain('pinned'),
    );
    await store.writer.setPinned('default', 'pinned', true);
    const reasons = ['error', 'feedback', 'slow', 'warmup', 'unfinished', 'eval', 'pinned'];
    for (const tier of ['held', 'hot']) {
      for (const reason of reasons) {
        expect(await store.summary(reason)).toMatchObject({ tier, keptFor: [reason] });
        expect(await store.ids(`kept:${reason}`)).toEqual([reason]);
      }
      await store.maintainAfter(DAY);
    }
    expect((await store.status()).tiers).toEqual({ held: 0, hot: 7, cold: 0, dropped: 100 });
  });

  test('the hold counts from the last new event, which a resend is not', async () => {
    const store = await busyStore();
    store.advance(23 * HOUR);
    await store.records(plain('n0'), plain('n1', { turn: 2 }));
    await store.maintainAfter(HOUR);
    expect(await store.ids('tier:held')).toEqual(['n1']);
  });

  test('an unfinished session is kept, unless its agent never says when it is done', async () => {
    const store = await busyStore();
    await store.records(
      plain('stuck', { response: null }),
      ...crowd(100, (i) => ({ session_id: `q${i}`, agent: 'quiet', response: null })),
    );
    expect((await store.summary('stuck')).outcome).toBe('running');
    await store.maintainAfter(5 * MINUTE);
    expect((await store.summary('stuck')).outcome).toBe('incomplete');
    await store.maintainAfter(DAY);
    expect(await store.ids('tier:hot')).toEqual(['stuck']);
  });

  test('a thumbs-down that is acknowledged but not yet built saves its session', async () => {
    const store = await busyStore();
    store.advance(DAY);
    await store.append([readFeedback({ session_id: 'n0', value: 'down' })]);
    await store.writer.maintainSome();
    expect(await store.ids('tier:held')).toEqual(['n0']);
  });

  test('so does one for a session that was built late', async () => {
    const store = await busyStore();
    await store.append([readTurnRecord(plain('late'))]);
    store.advance(DAY);
    await store.writer.catchUp();
    await store.append([readFeedback({ session_id: 'late', value: 'down' })]);
    await store.writer.maintainSome();
    expect(await store.summary('late')).toMatchObject({ tier: 'held', partial: false });
  });

  test('so does a failed run in a trace that the session does not hold yet', async () => {
    const store = await busyStore();
    store.advance(DAY - 1);
    await store.append([
      { address: { kind: 'trace', id: traceId(1) }, event: agent({ 'session.id': 'n0', error: 'no' }) },
    ]);
    store.advance(1);
    await store.writer.maintainSome();
    expect(await store.summary('n0')).toMatchObject({ tier: 'held', partial: false });
  });

  test('a new version of a dropped record counts, and its resend does not', async () => {
    const store = await busyStore();
    await store.records(plain('s', { id: 'one' }));
    await store.maintainAfter(DAY);
    await store.records(plain('s', { id: 'one' }));
    expect((await store.summary('s')).tier).toBe('dropped');
    await store.records(plain('s', { id: 'one', outcome: 'failure' }));
    expect(await store.summary('s')).toMatchObject({ tier: 'held', outcome: 'failure', turnCount: 1 });
  });

  test('dropping removes content and keeps totals', async () => {
    const store = await busyStore();
    const before = await store.stats();
    expect(await store.maintainAfter(DAY)).toMatchObject({ dropped: 100 });
    expect(await store.stats()).toEqual(before);
    expect([await store.ids('secretn7'), await store.ids('"Task n7"')]).toEqual([[], ['n7']]);
    expect(await store.exported('n7')).not.toContain('secret');
    await expect(store.writer.restore('default', 'n7')).rejects.toThrow(/sampled out/);
  });

  test('a dropped session ignores resends, and a late root neither doubles its tokens nor loses them', async () => {
    const store = await busyStore();
    const call = chat({ id: 2, 'gen_ai.agent.name': 'planner' });
    await store.spans(call);
    await store.maintainAfter(DAY);
    await store.spans(call);
    expect(await store.summary(traceId(1))).toMatchObject({ tier: 'dropped', partial: false });
    await store.spans(agent({ 'session.id': 'late', 'gen_ai.usage.input_tokens': 100 }));
    expect(await store.summary('late')).toMatchObject({
      tier: 'held',
      partial: true,
      title: 'Plan my day',
      tokens: { input: 100 },
    });
    expect((await store.stats()).sessions).toBe(101);
  });
});

describe('tiers', () => {
  test('successes go cold first, failures later, pinned sessions never', async () => {
    const store = openStore();
    await store.records(plain('good'), plain('bad', { outcome: 'failure' }), plain('pinned'));
    await store.writer.setPinned('default', 'pinned', true);
    await store.maintainAfter(DAY);
    await store.maintainAfter(6 * DAY);
    expect(await store.ids('tier:cold')).toEqual(['good']);
    await store.maintainAfter(83 * DAY);
    expect(await store.ids('tier:cold')).toEqual(['bad', 'good']);
    const [firstLine] = String(gunzipSync(readFileSync(segmentsIn(store.dataDir)[0]))).split('\n');
    expect(JSON.parse(firstLine)).toMatchObject({ format: 'turnreel-segment', version: 1 });
  });

  test('a resend leaves a cold session cold; a new event brings it back whole and restarts its wait', async () => {
    const store = openStore();
    await store.records(plain('s'));
    await store.maintainAfter(7 * DAY);
    await store.records(plain('s'));
    expect((await store.summary('s')).tier).toBe('cold');
    await store.records(plain('s', { turn: 2 }));
    await store.maintainAfter(6 * DAY);
    expect(await store.summary('s')).toMatchObject({ tier: 'hot', turnCount: 2, partial: false });
    expect(segmentsIn(store.dataDir)).toEqual([]);
  });

  test('a missing segment is named, and holds up no other session', async () => {
    const store = openStore();
    await store.records(plain('s'));
    await store.maintainAfter(7 * DAY);
    const [segment] = segmentsIn(store.dataDir);
    renameSync(segment, `${segment}.away`);
    await expect(store.session('s')).rejects.toThrow(/Cannot read the archive file .*\.gz/);
    await store.records(plain('s', { turn: 2 }), plain('other'));
    expect([await store.ids('tier:held'), (await store.status()).backlog]).toEqual([['other'], 1]);
    renameSync(`${segment}.away`, segment);
    await store.writer.catchUp();
    expect((await store.summary('s')).turnCount).toBe(2);
  });

  test('events that wait for a missing segment go when their session is deleted', async () => {
    const store = openStore();
    await store.records(plain('s'));
    await store.maintainAfter(7 * DAY);
    rmSync(segmentsIn(store.dataDir)[0]);
    await store.spans(chat({ id: 2, 'session.id': 's' }));
    await store.writer.deleteSession('default', 's');
    await store.maintainAfter(0);
    expect(await store.status()).toMatchObject({ sessions: 0, backlog: 0 });
  });

  test('an archive that cannot be written leaves sessions hot', async () => {
    const dataDir = tempFolder();
    writeFileSync(join(dataDir, 'file'), '');
    const store = openStore({}, dataDir, { archiveUrl: pathToFileURL(join(dataDir, 'file')).href });
    await store.records(plain('s'));
    await store.maintainAfter(7 * DAY);
    expect([(await store.summary('s')).tier, store.errors.length]).toEqual(['hot', 1]);
  });

  test.each([
    ['held', 0],
    ['cold', 7 * DAY],
  ])('a deleted %s session leaves no bytes behind', async (tier, age) => {
    const store = openStore();
    await store.records(plain('xylophone'), plain('stays'));
    await store.maintainAfter(age);
    const inFolder = tier === 'cold' || !POSTGRES;
    expect([(await store.summary('xylophone')).tier, holdsText(store.dataDir, 'xylophone')]).toEqual([tier, inFolder]);
    await store.writer.deleteSession('default', 'xylophone');
    await store.writer.maintainSome();
    expect(holdsText(store.dataDir, 'xylophone')).toBe(false);
    expect((await store.session('stays')).turns).toMatchObject([{ response: 'secretstays' }]);
  });

  test('retention deletes from every tier, pinned sessions aside', async () => {
    const store = await busyStore({ retention: 30 * DAY });
    await store.records(plain('bad', { outcome: 'failure' }), plain('task', { task_id: 1 }), plain('pinned'));
    await store.writer.setPinned('default', 'pinned', true);
    await store.maintainAfter(7 * DAY);
    expect(await store.maintainAfter(23 * DAY)).toMatchObject({ deleted: 102 });
    expect([await store.ids(), segmentsIn(store.dataDir)]).toEqual([['pinned'], []]);
  });
});
