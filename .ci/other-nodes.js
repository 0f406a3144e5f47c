// Runs a short load on conda-forge's newest Node of each given major version: other-nodes.js CACHE 22 24.
// Each gets a copy of the built product with its own better-sqlite3. Node and that build stay in CACHE.
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { inTempFolder } from '../bench/support/servers.js';
import { readJson, root, run, runScript } from '../scripts/support/process.js';

const [cache, ...majors] = process.argv.slice(2);
const SQLITE = join('node_modules', 'better-sqlite3');

function installNode(major) {
  const prefix = join(cache, `node${major}`);
  const node = join(prefix, 'bin', 'node');
  const action = existsSync(node) ? 'update' : 'create';
  const source = ['--override-channels', '--channel', 'conda-forge', `nodejs=${major}`];
  run(['micromamba', action, '--yes', '--quiet', '--prefix', prefix, ...source]);
  return { prefix, node, version: run([node, '--version'], { stdio: 'pipe' }).trim() };
}

function copyProduct(folder) {
  for (const name of ['package.json', 'bin', 'dist', 'bench', SQLITE, join('.ci', 'short-load.js')])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  for (const name of readdirSync(join(root, 'node_modules')))
    if (name !== 'better-sqlite3') symlinkSync(join(root, 'node_modules', name), join(folder, 'node_modules', name));
}

/** For each exact version of Node, since its headers are compiled in. Without optimisation it takes under a minute. */
function buildSqlite(folder, { prefix, node, version }) {
  const source = join(folder, SQLITE);
  const built = join(source, 'build', 'Release', 'better_sqlite3.node');
  const kept = join(
    cache,
    'prebuilds',
    `better-sqlite3-v${readJson(join(source, 'package.json')).version}-node-${version}.node`,
  );
  if (existsSync(kept)) return cpSync(kept, built);
  const gyp = join(prefix, 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
  const env = { CFLAGS: '-O0 -w', CXXFLAGS: '-O0 -w', PATH: dirname(node) + delimiter + process.env.PATH };
  run(['nice', node, gyp, 'rebuild', '--release', '--silent', `--nodedir=${prefix}`], {
    cwd: source,
    env,
    stdio: ['ignore', 'ignore', 2],
  });
  mkdirSync(dirname(kept), { recursive: true });
  cpSync(built, `${kept}.${process.pid}.new`);
  renameSync(`${kept}.${process.pid}.new`, kept);
}

await runScript(async () => {
  for (const major of majors) {
    const installed = installNode(major);
    await inTempFolder((folder) => {
      copyProduct(folder);
      buildSqlite(folder, installed);
      run([installed.node, join(folder, '.ci', 'short-load.js')], { cwd: folder, timeout: 180_000 });
    });
  }
});
