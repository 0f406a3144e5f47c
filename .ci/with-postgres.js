// Runs a command with the URL of an empty database in ACCEPT_POSTGRES_URL.
import { runAsync, runScript } from '../scripts/support/process.js';
import { startPostgres } from '../test/services/postgres.js';

await runScript(async () => {
  const postgres = await startPostgres();
  try {
    await runAsync(process.argv.slice(2), { env: { ACCEPT_POSTGRES_URL: await postgres.createDatabase() } });
  } finally {
    await postgres.dispose();
  }
});
