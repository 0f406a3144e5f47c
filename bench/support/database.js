import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { cpuSecondsWithChildren, processOf } from './usage.js';

async function withClient(url, work) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

/** The process that all of the database's others descend from, if it runs on this machine. */
async function localPostmaster(client) {
  const { rows } = await client.query('select pg_backend_pid() as pid');
  const isLocal = /^(\/|localhost$|127\.|::1$)/.test(client.host);
  const backend = isLocal ? processOf(rows[0].pid) : undefined;
  return backend?.name === 'postgres' ? backend.parent : undefined;
}

/** Runs `work` on a new database, and drops it. `cpuSeconds` is all of PostgreSQL's, or NaN on another machine. */
export function inTempDatabase(serverUrl, work) {
  const name = `turnreel_bench_${randomUUID().slice(0, 8)}`;
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return withClient(serverUrl, async (client) => {
    const postmaster = await localPostmaster(client);
    await client.query(`create database ${name}`);
    try {
      return await work({
        flags: ['--database-url', url],
        cpuSeconds: () => (postmaster ? cpuSecondsWithChildren(postmaster) : Number.NaN),
        bytes: async () => Number((await client.query('select pg_database_size($1) as n', [name])).rows[0].n),
        vacuum: () => withClient(url, (own) => own.query('vacuum full')),
      });
    } finally {
      await client.query(`drop database ${name} with (force)`);
    }
  });
}
