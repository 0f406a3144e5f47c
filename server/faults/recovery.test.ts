import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, segmentsIn, tempFolder } from '../../test/folders.ts';
import { leaveWorkInHand, NO_WAITS, PatientSender } from '../../test/patient-sender.ts';
import { startServer, turnreel } from '../../test/server.ts';

/** Sessions 0 to 29 in one segment, and 30 to 59 in the next. */
async function archivedServer() {
  const server = await startServer({ flags: [...NO_WAITS, '--sample-rate', '1'] });
  const sender = new PatientSender();
  for (const first of [0, 30]) {
    await sender.add(first, first + 30).sendAll(() => server);
    await server.post('/api/maintenance');
  }
  return { server, sender, dataDir: server.dataDir };
}

function spoil(path, share) {
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0xaa, Math.floor(bytes.length * share), Math.floor(bytes.length * share) + 4));
}

test('a damaged or missing segment is named, the rest opens, and a backup cures it', async () => {
  const { server, sender, dataDir } = await archivedServer();
  const backup = join(tempFolder(), 'backup');
  expect(await turnreel(['backup', backup, '--data', dataDir])).toMatchObject({ status: 0 });
  const segments = segmentsIn(dataDir);
  const damaged = segments[0];
  const missing = segments.at(-1);
  spoil(damaged, 0.51);
  rmSync(missing);

  const replies = await Promise.all([...sender.turns.keys()].map((id) => server.call('GET', `/api/sessions/${id}`)));
  const naming = (path) => replies.filter(({ status, text }) => status === 503 && text.includes(basename(path))).length;
  expect([naming(damaged), naming(missing) > 0]).toEqual([1, true]);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(59 - naming(missing));
  const { status, stdout } = await turnreel(['doctor', '--data', dataDir]);
  expect(status).toBe(1);
  expect(stdout).toContain(`${basename(damaged)} is damaged, and with it 1 session ("s`);
  expect(stdout).toContain(`${basename(missing)} is missing`);

  // Turns for the unreadable sessions wait, and hold up no others.
  await sender.add(0, 61).sendAll(() => server);
  await expect.poll(async () => (await server.call('GET', '/api/sessions/s60')).status, { timeout: 60_000 }).toBe(200);
  cpSync(join(backup, 'archive'), join(dataDir, 'archive'), { recursive: true });
  await server.post('/api/maintenance');
  await sender.expectAllOnceIn(server);
});

test('a backup taken under load is a whole store, which only its owner can read', async () => {
  const { server, sender, dataDir } = await archivedServer();
  const backup = join(tempFolder(), 'backup');
  const acknowledged = new Map(sender.turns);
  let result = null;
  const backingUp = turnreel(['backup', backup, '--data', dataDir]).then((ended) => {
    result = ended;
  });
  // Each of these brings cold sessions back, so their segments are rewritten meanwhile.
  for (let round = 0; !result; round++) {
    await sender.add(round % 60, (round % 60) + 1).sendAll(() => server);
    await server.post('/api/maintenance');
  }
  await backingUp;
  expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('60 sessions') });
  if (process.platform !== 'win32') {
    const paths = [dataDir, backup].flatMap((folder) => [folder, ...filesIn(folder)]);
    expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  }
  expect((await turnreel(['backup', backup, '--data', dataDir])).stderr).toMatch(/is not empty/);

  const restored = await startServer({ dataDir: backup });
  for (const { id, turnCount } of await restored.list()) {
    expect([turnCount >= acknowledged.get(id), turnCount <= sender.turns.get(id)]).toEqual([true, true]);
    sender.turns.set(id, turnCount);
  }
  await sender.expectAllOnceIn(restored);
  expect(await turnreel(['doctor', '--data', backup])).toMatchObject({ status: 0 });
});

test('with the database lost, doctor rebuilds the cold sessions from their segments alone', async () => {
  const { server, sender, dataDir } = await archivedServer();
  const before = await server.list();
  await server.stop();
  spoil(join(dataDir, 'turnreel.db'), 0);
  expect((await turnreel(['doctor', '--data', dataDir])).stderr).toMatch(/is damaged.*--repair/);
  rmSync(join(dataDir, 'turnreel.db'));
  // An earlier copy of a segment, as a crash leaves one, must not double its sessions.
  const [segment] = segmentsIn(dataDir);
  cpSync(segment, segment.replace(/[^/\\]*$/, '2020-01-01-old-1.ndjson.gz'));
  spoil(segment, 0.51);

  const repaired = await turnreel(['doctor', '--repair', '--data', dataDir]);
  expect(repaired.stdout).toMatch(/bytes of it cannot be read/);
  expect(repaired.stdout).not.toContain('FAULT');
  const rebuilt = await startServer({ dataDir });
  expect(await rebuilt.list()).toEqual(before);
  await sender.expectAllOnceIn(rebuilt);
});

test('backup and doctor take in parts, histories and the ratings of cold sessions', async () => {
  const { dataDir, expectWholeIn } = await leaveWorkInHand();
  const backup = join(tempFolder(), 'backup');
  expect(await turnreel(['backup', backup, '--data', dataDir])).toMatchObject({ status: 0 });
  expect(await turnreel(['doctor', '--data', dataDir])).toMatchObject({ status: 0 });
  expect(await turnreel(['doctor', '--repair', '--data', backup])).toMatchObject({ status: 0 });
  await expectWholeIn(await startServer({ dataDir: backup }));
});
