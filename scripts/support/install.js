import { join } from 'node:path';
import { nodeProblem } from '../../bin/preflight.js';
import { readIfPresent } from './files.js';
import { Failure, npm, readJson, root, run, say, succeeds } from './process.js';

/** Installs the lock file's packages, unless they are in place and fit this version of Node. */
export function ensureInstalled() {
  const problem = nodeProblem();
  if (problem) throw new Failure(problem);
  if (isInstalled()) return;
  say('Installing packages. If better-sqlite3 has to be compiled, this takes a few minutes.');
  // Without --include, NODE_ENV=production would leave out the build tools.
  run([...npm(), 'ci', '--include=dev', '--no-audit', '--no-fund'], {
    env: { TURNREEL_SKIP_PREPARE: '1' },
    stdio: ['ignore', 2, 2],
  });
}

export const isInstalled = () => matchesLockFile() && sqliteLoads();

/** Reads npm's own record of what it installed, so that an install made by hand counts too. */
function matchesLockFile() {
  const record = readIfPresent(join(root, 'node_modules', '.package-lock.json'));
  if (record === null) return false;
  const installed = JSON.parse(record).packages;
  const wanted = Object.entries(readJson(join(root, 'package-lock.json')).packages).filter(([path]) => path !== '');
  return wanted.every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : optional,
  );
}

/** In a child process, because a native module that this one had loaded could not be replaced. */
function sqliteLoads() {
  return succeeds([process.execPath, '-e', "require('better-sqlite3')(':memory:')"], { stdio: 'ignore' });
}
