// Measures the built product against its speed targets. docs/performance.md explains the method.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { ingest } from './parts/ingest.js';
import { cluster } from './parts/postgres.js';
import { shapes } from './parts/shapes.js';
import { store } from './parts/store.js';
import { volume } from './parts/volume.js';
import { printTable } from './support/table.js';
import { SHAPES } from './support/traffic.js';

const PARTS = { ingest, volume, shapes, cluster, store };

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function peerCli(folder) {
  const cli = join(folder, 'node_modules/autotel-devtools/dist/cli.js');
  if (!existsSync(cli)) throw new InvalidArgumentError('Run "npm install autotel-devtools" in that folder first.');
  return cli;
}

async function run(parts, { load, peer, peerNode, ...options }) {
  if (process.platform !== 'linux') throw new Error('CPU time and memory are read from /proc, so this needs Linux.');
  const { generate } = await import(load ? pathToFileURL(resolve(load)).href : './support/agent-load.js');
  console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}`);
  const targets = [];
  for (const part of parts) {
    console.log(`\n## ${part}\n`);
    targets.push(...(await PARTS[part]({ ...options, generate, peer: peer && { cli: peer, node: peerNode } })));
  }
  if (targets.length > 0) printTable(['Measure', 'Target', 'Figure', 'Result'], targets);
}

const program = new Command('npm run bench --')
  .addArgument(
    new Argument('[parts...]', 'what to measure').choices(Object.keys(PARTS)).default(['ingest', 'volume', 'shapes']),
  )
  .option('--runs <n>', 'take the median of this many runs', count, 1)
  .option('--sessions <n>', 'ingest, volume: sessions in the standard load', count, 1000)
  .option('--load <module>', 'ingest, volume: take requests from the generate() that this module exports')
  .addOption(
    new Option('--peer <folder>', 'ingest, shapes: where autotel-devtools is installed')
      .env('BENCH_PEER')
      .argParser(peerCli),
  )
  .addOption(new Option('--peer-node <file>', 'ingest, shapes: the Node that runs it').env('BENCH_PEER_NODE'))
  .addOption(new Option('--jaeger <file>', 'ingest: the program jaeger-all-in-one 1.31').env('BENCH_JAEGER'))
  .option(
    '--database-url <url>',
    'ingest, cluster: a PostgreSQL server, on which it makes and drops databases of its own',
  )
  .addOption(
    new Option('--shape <names...>', 'shapes: which to send').choices(Object.keys(SHAPES)).default(Object.keys(SHAPES)),
  )
  .option('--size <percent>', 'shapes, cluster: of the full counts of sessions and turns', count, 100)
  .option('--baseline <folder>', 'shapes: a built checkout of commit 41f1398, to compare with')
  .option('--stored-sessions <n>', 'store: how many sessions to build it with', count, 1_000_000)
  .option('--copies <n>', 'store: send a part of them, and copy it this many times; 1 sends all', count, 20)
  .option('--data <folder>', 'store: build it here and keep it, or use the one built here before')
  .action(run);

await program.parseAsync().catch((error) => program.error(error.message));
