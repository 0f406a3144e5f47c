import pg from 'pg';
import { getJson } from '../support/http.js';
import { costToTurnreel } from '../support/measure.js';
import { inTempFolder, withTurnreel } from '../support/servers.js';
import { cpuSecondsWithChildren, processOf } from '../support/usage.js';

/** The process that all of the database's others descend from, if it runs on this machine. */
async function localPostmaster(client) {
  const { rows } = await client.query('select pg_backend_pid() as pid');
  const isLocal = /^(\/|localhost$|127\.|::1$)/.test(client.host);
  const backend = isLocal ? processOf(rows[0].pid) : undefined;
  return backend?.name === 'postgres' ? backend.parent : undefined;
}

async function measure(client, server, job) {
  if ((await getJson(`${server.url}/api/stats`)).sessions > 0)
    throw new Error('The database holds sessions. Give --database-url an empty one.');
  const postmaster = await localPostmaster(client);
  const size = async () => (await client.query('select pg_database_size(current_database()) as n')).rows[0].n;
  const [sizeBefore, cpuBefore] = [await size(), postmaster && cpuSecondsWithChildren(postmaster)];
  const cost = await costToTurnreel(server, job);
  const databaseCpu = postmaster && cpuSecondsWithChildren(postmaster) - cpuBefore;
  return {
    ...cost,
    rateWithDatabase: postmaster && 1 / (1 / cost.rate + databaseCpu / job.load.spans),
    disk: ((await size()) - sizeBefore) / job.load.bytes,
  };
}

/** One run, which leaves its sessions in the database. */
export async function measureOnPostgres(databaseUrl, job) {
  const client = new pg.Client({ connectionString: databaseUrl });
  await client.connect();
  try {
    return await inTempFolder((folder) =>
      withTurnreel(folder, ['--database-url', databaseUrl], (server) => measure(client, server, job)),
    );
  } finally {
    await client.end();
  }
}
