import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/folders.ts';
import { PatientSender, until } from '../../test/patient-sender.ts';
import { startServer } from '../../test/server.ts';

const END_WORKERS_ON_SIGNAL = `
  const workers = [];
  process.on('worker', (worker) => workers.push(worker));
  if (require('node:worker_threads').isMainThread) process.on('SIGUSR2', async () => {
    const ended = await Promise.all(workers.splice(0).map((worker) => worker.terminate()));
    console.log('Ended workers: ' + ended.length);
  });`;

test.skipIf(process.platform === 'win32')('dead worker threads are replaced, and their work is finished', async () => {
  const hook = join(tempFolder(), 'hook.cjs');
  writeFileSync(hook, END_WORKERS_ON_SIGNAL);
  const server = await startServer({ env: { NODE_OPTIONS: `--require ${JSON.stringify(hook)}` } });
  const sender = new PatientSender();
  const endWorkers = async (times) => {
    process.kill(server.pid, 'SIGUSR2');
    await until(() => server.output.stdout.split('Ended workers').length > times);
  };

  sender.add(0, 400);
  while (sender.unacknowledged > 10) await sender.sendOne(server);
  await Promise.all([sender.sendAll(() => server), endWorkers(1)]);
  await server.settle();
  // No request follows these, so only the replacement's own start can file them.
  await sender.add(0, 100).sendAll(() => server);
  await endWorkers(2);
  expect(server.output.stdout.match(/Ended workers: 3/g)).toHaveLength(2);
  await sender.expectAllOnceIn(server);
});
