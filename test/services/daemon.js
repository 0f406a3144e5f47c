import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const HOST = '127.0.0.1';
const PATIENCE_MS = 90_000;

export const pathFolders = () => (process.env.PATH ?? '').split(delimiter).filter(Boolean);
export const findProgram = (name, folders) => folders.map((folder) => join(folder, name)).find(existsSync);

/** Ports below those that systems hand out, so that nothing takes one while its server is stopped. */
export async function freePorts(count) {
  const probes = [];
  while (probes.length < count) {
    const probe = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), HOST);
    try {
      await once(probe, 'listening');
      probes.push(probe);
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
  const ports = probes.map((probe) => probe.address().port);
  await Promise.all(probes.map((probe) => once(probe.close(), 'close')));
  return ports;
}

/** A server process that can be stopped and started again. `check` throws until the server is ready. */
export function daemon({ name, command: [program, ...args], options, check, killSignal }) {
  let running;

  async function stop(signal = killSignal) {
    running?.child.kill(signal);
    await running?.ended;
  }

  async function start() {
    if (running) return;
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    const note = (text) => {
      log = (log + text).slice(-4000);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', note);
    const kill = () => child.kill(killSignal);
    process.once('exit', kill);
    const ended = once(child, 'close')
      .catch(note)
      .then(() => {
        process.off('exit', kill);
        running = undefined;
      });
    running = { child, ended };

    let problem;
    for (const deadline = Date.now() + PATIENCE_MS; running && Date.now() < deadline; await sleep(50)) {
      try {
        await check();
        return;
      } catch (error) {
        problem = error;
      }
    }
    await stop();
    throw new Error(`${name} did not start (${problem?.message}):\n${log}`);
  }

  return { start, stop };
}
