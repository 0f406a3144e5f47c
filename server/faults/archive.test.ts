import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { holdsText, segmentsIn, tempFolder } from '../../test/folders.ts';
import { NO_WAITS, PatientSender } from '../../test/patient-sender.ts';
import { startServer, turnreel } from '../../test/server.ts';

const FLAGS = [...NO_WAITS, '--sample-rate', '1'];
const problemsOf = async (server) => (await server.call('GET', '/api/storage')).json.problems;
const linesOf = (text) => text.trim().split('\n').map(JSON.parse);

/** Thirty sessions in one segment. */
async function archived(flags = FLAGS) {
  const loading = await startServer();
  const sender = new PatientSender();
  await sender.add(0, 30).sendAll(() => loading);
  await loading.settle();
  await loading.stop();
  const server = await startServer({ dataDir: loading.dataDir, flags });
  await server.post('/api/maintenance');
  return { server, sender };
}

test('an archive on a share that is not mounted is an outage, and nothing is lost or left when it returns', async () => {
  const share = join(tempFolder(), 'share');
  const flags = [...FLAGS, '--archive-url', pathToFileURL(share).href];
  const first = await archived(flags);
  const { sender } = first;
  const { dataDir } = first.server;
  renameSync(share, `${share}.away`);
  await sender.add(30, 40).sendAll(() => first.server);
  expect(await first.server.post('/api/maintenance')).toMatchObject({ archived: 0, problems: [/Mount it/] });
  await first.server.stop();

  const server = await startServer({ dataDir, flags });
  expect(existsSync(share)).toBe(false);
  // An empty mount point is no archive either.
  mkdirSync(share);
  for (const [method, path, body] of [
    ['GET', '/api/sessions/s1'],
    ['POST', '/api/reindex', {}],
    ['DELETE', '/api/sessions?q=turn'],
  ]) {
    const { status, text } = await server.call(method, path, body);
    expect([path, status, text]).toEqual([path, 503, expect.stringContaining('Mount it')]);
  }
  await expect(server.call('GET', '/api/export')).rejects.toThrow();
  expect(
    (await turnreel(['backup', join(tempFolder(), 'backup'), '--data', dataDir, ...flags.slice(-2)])).stderr,
  ).toMatch(/Mount it/);
  await server.call('DELETE', '/api/sessions/s7');
  sender.forget('s7');
  await sender.add(2, 3).sendAll(() => server);
  expect((await server.post('/api/maintenance')).problems).toEqual([
    expect.stringMatching(/deleted ones stay.*Mount it/),
  ]);
  expect([readdirSync(share), (await problemsOf(server)).join()]).toEqual([[], expect.not.stringContaining('damaged')]);

  renameSync(`${share}.away`, share);
  expect(await server.post('/api/maintenance')).toMatchObject({ problems: [] });
  expect([holdsText(share, 's7 turn'), await problemsOf(server)]).toEqual([false, []]);
  await sender.expectAllOnceIn(server);
});

test('one flipped byte costs one session, which exports and Storage name until its file is back', async () => {
  const { server } = await archived();
  const [segment] = segmentsIn(server.dataDir);
  const sound = readFileSync(segment);
  const spoiled = sound.with(100, sound[100] ^ 255);
  writeFileSync(segment, spoiled);
  const damage = { code: 'unavailable', message: expect.stringContaining(basename(segment)) };

  const sessions = linesOf(await server.get('/api/export'));
  const [{ session }] = sessions.filter(({ error }) => error);
  expect([sessions.filter(({ turns }) => turns).length, sessions.filter(({ error }) => error)]).toEqual([
    29,
    [{ session, error: damage }],
  ]);
  const named = [expect.stringContaining(`"${session.id}" is damaged`)];
  expect(await problemsOf(server)).toEqual(named);
  const events = await server.get('/api/export?format=events');
  expect(linesOf(events).filter(({ error }) => error)).toMatchObject([{ session: session.id, error: damage }]);
  expect((await server.get('/api/export?format=csv')).trim().split('\n')).toHaveLength(31);
  expect(await server.post('/api/reindex', {})).toMatchObject({ sessions: 30, unreadable: [session.id] });
  await server.stop();

  const restarted = await startServer({ dataDir: server.dataDir, flags: FLAGS });
  expect((await restarted.call('GET', `/api/sessions/${session.id}`)).status).toBe(503);
  await expect.poll(() => problemsOf(restarted)).toEqual(named);
  writeFileSync(segment, sound);
  expect(await problemsOf(restarted)).toEqual([]);

  writeFileSync(segment, spoiled);
  // What it holds is unknown, so neither a text nor its absence deletes it.
  expect((await restarted.call('DELETE', '/api/sessions?q=s20')).json).toMatchObject({ deleted: 1 });
  expect((await restarted.call('DELETE', '/api/sessions?q=-marmalade')).json).toMatchObject({ deleted: 28 });
  // Its file stays as it is, so that a backup's copy can still take its place.
  expect((await restarted.post('/api/maintenance')).problems).toEqual([expect.stringContaining(session.id)]);
  writeFileSync(segment, sound);
  expect((await restarted.post('/api/maintenance')).problems).toEqual([]);
  await restarted.post('/v1/import', events);
  expect(linesOf(await restarted.get('/api/export')).filter(({ turns }) => turns)).toHaveLength(30);
});

test('maintenance says that a deleted session is still in a segment that is cut short, until it is not', async () => {
  const { server } = await archived();
  const [segment] = segmentsIn(server.dataDir);
  truncateSync(segment, statSync(segment).size - 50);
  const [lost] = linesOf(await server.get('/api/export')).filter(({ error }) => error);
  await server.call('DELETE', '/api/sessions/s7');
  const said = expect.stringMatching(new RegExp(`still in the archive file .*${basename(segment)}`));
  expect((await server.post('/api/maintenance')).problems).toEqual([said]);
  expect(await problemsOf(server)).toContainEqual(said);

  await server.call('DELETE', `/api/sessions/${lost.session.id}`);
  expect((await server.post('/api/maintenance')).problems).toEqual([]);
  expect([holdsText(server.dataDir, 's7 turn'), linesOf(await server.get('/api/export')).length]).toEqual([false, 28]);
});
