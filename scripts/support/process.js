import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Progress goes to standard error, so that standard output is the product's alone. */
export const say = (message) => console.error(message);

/** A failure whose message says all there is to say, so it is shown without a stack. */
export class Failure extends Error {}

export async function runScript(steps) {
  try {
    await steps();
  } catch (error) {
    say(error instanceof Failure ? error.message : error);
    process.exit(1);
  }
}

export const environment = (extra) => ({ ...process.env, NEXT_TELEMETRY_DISABLED: '1', ...extra });

/** Runs a command to its end, in the checkout and on this terminal unless told otherwise. */
export function run([command, ...args], { env, ...options } = {}) {
  const result = spawnSync(command, args, {
    cwd: root,
    stdio: 'inherit',
    encoding: 'utf8',
    env: environment(env),
    ...options,
  });
  if (result.status === 0) return result.stdout;
  throw failureOf(command, args, result);
}

/** As `run`, for a script that has other work meanwhile, such as reading a server's output. */
export async function runAsync([command, ...args], { env } = {}) {
  const result = await new Promise((resolve) => {
    spawn(command, args, { cwd: root, stdio: 'inherit', env: environment(env) })
      .once('error', (error) => resolve({ error }))
      .once('exit', (status, signal) => resolve({ status, signal }));
  });
  if (result.status !== 0) throw failureOf(command, args, result);
}

function failureOf(command, args, { error, signal, status }) {
  const words = command === process.execPath ? [basename(args[0]), ...args.slice(1)] : [command, ...args];
  return new Failure(`"${words.join(' ')}" failed (${error?.message ?? signal ?? `exit code ${status}`}).`);
}

export function succeeds(command, options) {
  try {
    run(command, options);
    return true;
  } catch {
    return false;
  }
}

/** The command for a package's program. It goes through Node because Windows needs a shell for the .bin shims. */
export function tool(packageName, program = packageName) {
  const folder = join(root, 'node_modules', packageName);
  if (!existsSync(folder)) throw new Failure(`${packageName} is not installed. Run "npm ci --include=dev".`);
  const { bin } = readJson(join(folder, 'package.json'));
  return [process.execPath, join(folder, typeof bin === 'string' ? bin : bin[program])];
}

/** The command for npm: the one that started this script, else the one that came with Node. */
export function npm() {
  const besideNode = join(dirname(process.execPath), 'node_modules', 'npm', 'bin', 'npm-cli.js');
  const script = [process.env.npm_execpath, besideNode].find(
    (file) => file?.endsWith('npm-cli.js') && existsSync(file),
  );
  return script ? [process.execPath, script] : ['npm'];
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return error.code === 'EPERM';
  }
}
