// Measures the built product against its speed targets. docs/performance.md explains the method.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { length, volume } from './parts/growth.js';
import { ingest } from './parts/ingest.js';
import { store } from './parts/store.js';
import { printTable } from './support/table.js';

const PARTS = { ingest, volume, length, store };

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
  printTable(['Measure', 'Target', 'Figure', 'Result'], targets);
}

const program = new Command('npm run bench --')
  .addArgument(
    new Argument('[parts...]', 'what to measure').choices(Object.keys(PARTS)).default(['ingest', 'volume', 'length']),
  )
  .option('--runs <n>', 'take the median of this many runs', count, 1)
  .option('--sessions <n>', 'ingest, volume: sessions in the standard load', count, 1000)
  .option('--load <module>', 'ingest, volume: take requests from the generate() that this module exports')
  .addOption(
    new Option('--peer <folder>', 'ingest: where autotel-devtools is installed').env('BENCH_PEER').argParser(peerCli),
  )
  .addOption(new Option('--peer-node <file>', 'ingest: the Node that runs it').env('BENCH_PEER_NODE'))
  .option('--database-url <url>', 'ingest: also run on this empty PostgreSQL database, and leave the sessions in it')
  .option('--turns <n>', 'length: turns in each of the ten shorter sessions', count, 200)
  .option('--stored-sessions <n>', 'store: how many sessions to build it with', count, 1_000_000)
  .option('--copies <n>', 'store: send a part of them, and copy it this many times; 1 sends all', count, 20)
  .option('--data <folder>', 'store: build it here and keep it, or use the one built here before')
  .action(run);

await program.parseAsync().catch((error) => program.error(error.message));
