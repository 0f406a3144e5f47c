// Installs the packages and builds. Keeps the compiled better-sqlite3 in the given folder for later runs.
import { build } from '../scripts/support/dist.js';
import { isInstalled } from '../scripts/support/install.js';
import { saveSqliteBuild } from '../scripts/support/prebuild.js';
import { npm, run, runAsync, runScript } from '../scripts/support/process.js';

const sqliteBuilds = process.argv[2];

await runScript(async () => {
  if (isInstalled()) {
    await build();
  } else {
    run([...npm(), 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
    // Where SQLite has to be compiled, that keeps one core busy, and the build does not need it.
    // Full optimisation would take minutes longer and change no check.
    const env = { CFLAGS: '-O1', CXXFLAGS: '-O1', JOBS: '2', npm_config_better_sqlite3_local_prebuilds: sqliteBuilds };
    await Promise.all([runAsync([...npm(), 'rebuild', 'better-sqlite3'], { env }), build()]);
  }
  saveSqliteBuild(sqliteBuilds);
});
