// Checks that come before the product loads. Each returns what is wrong and its cure, or null.
// Old versions of Node must be able to parse this file, so that they get the advice too.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const NATIVE_MODULE = 'build/Release/better_sqlite3.node';

export function nodeProblem(version = process.versions.node) {
  const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const oldest = engines.node.replace('>=', '');
  const [neededMajor, neededMinor] = oldest.split('.').map(Number);
  const [major, minor] = version.split('.').map(Number);
  if (major > neededMajor || (major === neededMajor && minor >= neededMinor)) return null;
  return `Turnreel needs Node ${oldest} or later, and this is Node ${version}. Install a newer one from https://nodejs.org.`;
}

/** Workers open the real database, where a broken native module would surface as an obscure crash. */
export function sqliteProblem() {
  const require = createRequire(import.meta.url);
  let manifest;
  try {
    manifest = require.resolve('better-sqlite3/package.json');
  } catch {
    return 'The packages that Turnreel needs are not installed. In its folder, run "npm install".';
  }
  try {
    const Database = require('better-sqlite3');
    // The native module loads with the first connection, not on import.
    new Database(':memory:').close();
    return abortProblem(process.versions.node, () => readFileSync(join(dirname(manifest), NATIVE_MODULE)));
  } catch (error) {
    const installFolder = join(dirname(manifest), '..', '..');
    return `${nativeModuleFault(error.message)}\nIn ${installFolder}, run "npm rebuild better-sqlite3".`;
  }
}

/**
 * Compiled with the headers of Node 24.19 or later, the module calls a function of Node's while its objects are collected.
 * Before 24.22, that call aborts the process at random (nodejs/node#65446).
 */
export function abortProblem(version, readNativeModule) {
  const [major, minor] = version.split('.').map(Number);
  if (major !== 24 || minor >= 22 || !readNativeModule().includes('RemoveEnvironmentCleanupHook')) return null;
  return `Node ${version} would crash with this build of better-sqlite3. Install Node 24.22 or later from https://nodejs.org.`;
}

function nativeModuleFault(message) {
  if (message.includes('NODE_MODULE_VERSION')) {
    return `better-sqlite3 was built for another version of Node than this one (${process.versions.node}).`;
  }
  if (message.includes('Could not locate the bindings file')) {
    return 'The native part of better-sqlite3 is missing: its install script was skipped or failed.';
  }
  return `better-sqlite3 did not load: ${message}`;
}
