import { expect, test } from 'vitest';
import { isProjectName } from '../../lib/access.ts';
import { asStore, openStore } from '../../test/store.ts';
import { Authenticator } from './authenticator.ts';
import { FAILURES_PER_MINUTE, Failures } from './failures.ts';
import { secretsIn } from './secrets.ts';
import { issueTicket } from './tickets.ts';

const ADMIN = { project: 'a', role: 'admin', name: null };

/** Two servers on one store, which the test can take away. */
function twoServers() {
  const { reader, writer } = openStore();
  const world = { time: 0, away: false, reads: 0 };
  const store = {
    listKeys() {
      world.reads++;
      return world.away ? Promise.reject(new Error('away')) : reader.listKeys();
    },
    listProjects: () => reader.listProjects(),
    addKey: (...args) => writer.addKey(...args),
    revokeKey: (id) => writer.revokeKey(id),
  };
  const time = () => world.time;
  const server = () => new Authenticator({ store: asStore(store), log: { error() {} }, now: time }, { elapsed: time });
  return { world, here: server(), there: server() };
}

const withKey = (authenticator, secret, address = 'proxy') =>
  authenticator.identify({ secrets: secret ? [secret] : [], address });
const withTicket = (authenticator, id, ticket) =>
  authenticator.identify({ secrets: [], tickets: new Map([[id, ticket]]), address: '' });
const refused = (promise, code) => expect(promise).rejects.toMatchObject({ code });

test('a new key works on every server at once, and its revocation within a second', async () => {
  const { world, here, there } = twoServers();
  const anyone = await withKey(there, 'ignored');
  expect(anyone).toMatchObject({ by: 'open', project: 'default' });
  const { id, secret } = await here.keyring.create(ADMIN);
  world.time += 50;
  const caller = await withKey(there, secret);
  expect(caller).toMatchObject({ project: 'a', role: 'admin' });
  expect(await there.stillAdmits(anyone)).toBe(false);
  const { reads } = world;
  await withKey(there, secret);
  expect(world.reads).toBe(reads);

  await here.keyring.revoke(id);
  await refused(withKey(here, secret), 'unauthorized');
  world.time += 1000;
  await refused(withKey(there, secret), 'unauthorized');
  expect(await there.stillAdmits(caller)).toBe(false);
  await refused(withKey(there), 'unauthorized');
});

test('while the store is away nobody is let in, and nobody is told that their key is wrong', async () => {
  const { world, here, there } = twoServers();
  await withKey(there);
  const { secret } = await here.keyring.create(ADMIN);
  Object.assign(world, { away: true, time: 1000 });
  for (const offered of [secret, 'wrong', undefined]) await refused(withKey(there, offered), 'unavailable');
  world.away = false;
  expect(await withKey(there, secret)).toMatchObject({ project: 'a' });
});

test('only one of two servers makes the first key', async () => {
  const { here, there } = twoServers();
  const made = await Promise.all([here, there].map(({ keyring }) => keyring.create(ADMIN, { onlyFirst: true })));
  expect(made.filter(Boolean)).toHaveLength(1);
});

test('a ticket works on any server, until it expires, and only for its own key', async () => {
  const { world, here, there } = twoServers();
  const admin = await here.keyring.create(ADMIN);
  const reader = await here.keyring.create({ ...ADMIN, role: 'read' });
  const ticket = issueTicket(reader.secret, 5000);
  const caller = await withTicket(there, reader.id, ticket);
  expect(caller).toMatchObject({ by: 'cookie', role: 'read' });
  await refused(withTicket(there, admin.id, ticket), 'unauthorized');
  for (const damaged of ['', 'x', ticket.slice(0, -2)])
    await refused(withTicket(there, reader.id, damaged), 'unauthorized');
  world.time = 5000;
  await refused(withTicket(there, reader.id, ticket), 'unauthorized');
  expect(await there.stillAdmits(caller)).toBe(false);
});

test('wrong keys are limited by address, and a valid key from that address still passes', async () => {
  const { world, here } = twoServers();
  const { secret } = await here.keyring.create(ADMIN);
  for (let i = 0; i < FAILURES_PER_MINUTE; i++) await refused(withKey(here, `wrong-${i}`), 'unauthorized');
  world.time += 15_000;
  await expect(withKey(here, 'wrong')).rejects.toMatchObject({ code: 'rate_limited', retryAfterSeconds: 45 });
  expect(await withKey(here, secret)).toMatchObject({ role: 'admin' });
  await refused(withKey(here), 'unauthorized');
  await refused(withKey(here, 'wrong', 'elsewhere'), 'unauthorized');
  world.time += 45_000;
  await refused(withKey(here, 'wrong'), 'unauthorized');
});

test('past its size, the count of failures forgets the oldest address', () => {
  const failures = new Failures(() => 0, 2);
  for (let i = 0; i < FAILURES_PER_MINUTE; i++) for (const address of ['old', 'newer']) failures.count(address);
  failures.count('newest');
  expect(() => failures.count('newer')).toThrow('too many');
  expect(() => failures.count('old')).not.toThrow();
});

test('a key is read from Bearer, the password of Basic, or x-api-key', () => {
  expect(secretsIn('bearer  k ', undefined)).toEqual(['k']);
  expect(secretsIn(`Basic ${btoa('pk-lf-1:k:1')}`, 'other')).toEqual(['k:1', 'other']);
  expect(secretsIn('Digest k', ' ')).toEqual([]);
});

test("a project's name is safe as a folder's, on every system", async () => {
  expect(['a', 'Team_2-eu', 'x'.repeat(64)].every(isProjectName)).toBe(true);
  expect(['', '.', '..', 'a/b', 'a\\b', 'a b', '-a', 'é', 'NUL', 'a\n', 'x'.repeat(65)].filter(isProjectName)).toEqual(
    [],
  );
  const { keyring } = twoServers().here;
  await keyring.create(ADMIN);
  await refused(keyring.create({ ...ADMIN, project: 'A' }), 'invalid');
});
