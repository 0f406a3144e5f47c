import { execFile, execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { daemon, findProgram, freePorts, HOST, pathFolders } from './daemon.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

/** pg_ctl's modes. After "immediate" the next start has to recover, as after a crash. */
const STOP_SIGNALS = { smart: 'SIGTERM', fast: 'SIGINT', immediate: 'SIGQUIT' };

/** Best first. Most real clusters do not sort as C does, and a query that assumes so should fail here. */
const LOCALES = [
  ['--locale=C', '--locale-provider=icu', '--icu-locale=en-US'],
  ['--locale=en_US.UTF-8'],
  ['--locale=C'],
];

function findBinaries() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : [];
  const folders = [...versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin')), ...pathFolders()];
  const initdb = findProgram('initdb', folders);
  if (initdb) return dirname(realpathSync(initdb));
  throw new Error(
    `PostgreSQL is not installed: there is no initdb in ${DEBIAN_VERSIONS}/*/bin or on PATH. On Debian, run "apt-get install postgresql".`,
  );
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

async function createCluster(initdb, data, options) {
  const args = ['--pgdata', data, '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  for (const locale of LOCALES) {
    try {
      return await promisify(execFile)(initdb, [...args, ...locale], options);
    } catch (error) {
      if (locale === LOCALES.at(-1)) throw error;
    }
  }
}

export async function execute(url, sql) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}

/** Returns the URL of a new, empty database. */
export async function createDatabase(adminUrl) {
  const url = new URL(adminUrl);
  const name = `test_${randomBytes(8).toString('hex')}`;
  await execute(adminUrl, `create database ${name}`);
  url.pathname = name;
  return url.href;
}

export const dropDatabase = (adminUrl, url) =>
  execute(adminUrl, `drop database ${new URL(url).pathname.slice(1)} with (force)`);

/** `url` is the administrator's. A restart keeps port and data. */
export async function startPostgres() {
  const binaries = findBinaries();
  const user = unprivilegedUser();
  const folder = mkdtempSync(join(tmpdir(), 'turnreel-postgres-'));
  if (user) chownSync(folder, user.uid, user.gid);
  const data = join(folder, 'data');
  const options = { ...user, cwd: folder };
  const [port] = await freePorts(1);
  const url = `postgres://postgres@${HOST}:${port}/postgres`;
  const settings = [`port=${port}`, `listen_addresses=${HOST}`, 'unix_socket_directories=', 'max_connections=200'];
  const server = daemon({
    name: 'PostgreSQL',
    command: [join(binaries, 'postgres'), '-D', data, ...settings.flatMap((setting) => ['-c', setting])],
    options,
    check: () => execute(url, 'select 1'),
    killSignal: STOP_SIGNALS.immediate,
  });

  const postgres = {
    url,
    createDatabase: () => createDatabase(url),
    start: server.start,
    async stop(mode = 'fast') {
      if (!STOP_SIGNALS[mode]) throw new Error(`"${mode}" is no way to stop. Use smart, fast or immediate.`);
      await server.stop(STOP_SIGNALS[mode]);
    },
    async dispose() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
  try {
    await createCluster(join(binaries, 'initdb'), data, options);
    await postgres.start();
    return postgres;
  } catch (error) {
    await postgres.dispose();
    throw error;
  }
}
