// Starts the servers that are compared, each on loopback and with its data in the folder it is given.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { call, getJson, until } from './http.js';

const fileAt = (path) => fileURLToPath(new URL(path, import.meta.url));

/** A user's own settings would change what is measured, or send it to their database. */
const ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(TURNREEL|OTEL|AUTOTEL)_/.test(name))),
  // biome-ignore-start lint/style/useNamingConvention: environment variables
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
  // biome-ignore-end lint/style/useNamingConvention: environment variables
};

/** Verdicts are due at once. */
export const SAMPLING_NOW = ['--hold', '0s', '--idle', '0s'];
export const ARCHIVING_NOW = [...SAMPLING_NOW, '--hot', '0s', '--hot-failed', '0s'];

export async function freePorts(count) {
  const probes = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(probes.map((probe) => once(probe, 'listening')));
  const ports = probes.map((probe) => String(probe.address().port));
  await Promise.all(probes.map((probe) => once(probe.close(), 'close')));
  return ports;
}

/** Runs `work` while a server is up. `settle` resolves once all that the server acknowledged can be queried. */
export async function withServer({ program = process.execPath, args, env, readyAt, settle }, work) {
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(program, args(port), { env: { ...ENVIRONMENT, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let errors = '';
  child.stderr.on('data', (text) => {
    errors = (errors + text).slice(-2000);
  });
  try {
    await until(() => {
      if (child.exitCode !== null) throw new Error(`${args(port)[0]} did not start: ${errors}`);
      return call(url + readyAt).then(
        () => true,
        () => false,
      );
    });
    return await work({ url, pid: child.pid, settle: async () => settle?.(url) });
  } finally {
    child.kill();
    await exited;
  }
}

export const backlogAt = async (url) => (await getJson(`${url}/api/status`)).backlog;

export function withTurnreel(folder, flags, work, checkout = fileAt('../..')) {
  const cli = join(checkout, 'bin/turnreel.js');
  const args = (port) => [cli, 'serve', '--port', port, '--grpc-port', 'off', '--data', folder, ...flags];
  const settle = (url) => until(async () => (await backlogAt(url)) === 0);
  return withServer({ args, readyAt: '/healthz', settle }, work);
}

export function withFloor(folder, work) {
  return withServer({ args: (port) => [fileAt('./floor-server.js'), port, folder], readyAt: '/' }, work);
}

/** `cli` is autotel-devtools' dist/cli.js. It stores a request before it replies. */
export async function withPeer({ cli, node }, folder, work) {
  const rest = ['--grpc-port', ...(await freePorts(1)), '--db', join(folder, 'peer.db')];
  const args = (port) => [cli, '--host', '127.0.0.1', '--port', port, ...rest];
  return withServer({ program: node, args, readyAt: '/api/stats' }, work);
}

export async function inTempFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'turnreel-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
