import { inTempDatabase } from '../support/database.js';
import { costToTurnreel, inTurns } from '../support/measure.js';
import { inTempFolder, withTurnreel } from '../support/servers.js';
import { costOfPacking, costOfShape, scaleTo, warmUp } from '../support/shape-cost.js';
import { printTable } from '../support/table.js';

function withServers(count, flags, work, started = []) {
  if (started.length === count) return work(started);
  return inTempFolder((folder) =>
    withTurnreel(folder, flags, (server) => withServers(count, flags, work, [...started, server])),
  );
}

/** The standard load on one server. */
export function measureOnPostgres(databaseUrl, job) {
  return inTempDatabase(databaseUrl, (database) =>
    withServers(1, database.flags, async ([server]) => {
      const bytesBefore = await database.bytes();
      const cpuBefore = database.cpuSeconds();
      const cost = await costToTurnreel(server, job);
      return {
        ...cost,
        rateWithDatabase: 1 / (1 / cost.rate + (database.cpuSeconds() - cpuBefore) / job.load.spans),
        disk: ((await database.bytes()) - bytesBefore) / job.load.bytes,
      };
    }),
  );
}

async function measureLive(database, servers, size) {
  await warmUp(servers);
  await database.vacuum();
  const bytesBefore = await database.bytes();
  const grownMb = async () => ((await database.bytes()) - bytesBefore) / 1e6;
  const cpuBefore = database.cpuSeconds();
  const cost = await costOfShape(servers, 'live', scaleTo(size));
  const cpuAfter = database.cpuSeconds();
  const sentMb = await grownMb();
  const { packingCpu } = await costOfPacking(servers);
  const perSpan = (seconds) => (1e6 * seconds) / cost.events;
  const figures = {
    ...cost,
    serverUs: perSpan(cost.cpu),
    databaseUs: perSpan(cpuAfter - cpuBefore),
    packingServerUs: perSpan(packingCpu),
    packingDatabaseUs: perSpan(database.cpuSeconds() - cpuAfter),
    sentMb,
    packedMb: await grownMb(),
  };
  await database.vacuum();
  return { ...figures, neededMb: await grownMb() };
}

const ROWS = {
  serverUs: "The servers' CPU per span, µs",
  databaseUs: "The database's CPU per span, µs",
  packingServerUs: "Packing: the servers' CPU per span, µs",
  packingDatabaseUs: "Packing: the database's CPU per span, µs",
  sentMb: 'The database grew by, MB',
  packedMb: 'The same after packing, MB',
  neededMb: 'The same after VACUUM FULL, MB',
  memoryMb: 'Peak memory of a server, MB',
  replyMs: "The bystander's worst reply, ms",
  shownMs: "The bystander's turn shown, ms",
  catchUpMs: 'Catching up, ms',
};

/** The shape `live` on PostgreSQL, with one server and with two that take each sender's requests in turn. */
export async function cluster({ databaseUrl, size, runs }) {
  if (!databaseUrl) throw new Error('The part "cluster" needs --database-url.');
  const on = (count) => () =>
    inTempDatabase(databaseUrl, (database) =>
      withServers(count, database.flags, (servers) => measureLive(database, servers, size)),
    );
  const results = await inTurns(runs, [on(1), on(2)]);
  printTable(
    ['Figure', 'One server', 'Two servers'],
    Object.entries(ROWS).map(([figure, label]) => [label, ...results.map((figures) => figures[figure])]),
  );
  return [];
}
