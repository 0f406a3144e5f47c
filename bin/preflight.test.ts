import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { abortProblem, nodeProblem, sqliteProblem } from './preflight.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a copy of the bin in a folder that holds only the given files and paths of this checkout. */
function runBin(files, copies = []) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'turnreel-bin-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const path of ['bin', 'package.json', ...copies]) {
    fs.cpSync(join(root, path), join(folder, path), { recursive: true });
  }
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  const env = { ...process.env, NODE_PATH: '' };
  return spawnSync(process.execPath, [join(folder, 'bin/turnreel.js')], { encoding: 'utf8', env });
}

test.each(['18.20.4', '20.9.0', '20.19.5'])('Node %s is refused', (version) => {
  expect(nodeProblem(version)).toContain(`needs Node 20.20 or later, and this is Node ${version}`);
});

test.each(['20.20.0', '22.0.0', '24.16.0'])('Node %s is accepted', (version) => {
  expect(nodeProblem(version)).toBeNull();
});

test('a working better-sqlite3 passes', () => {
  expect(sqliteProblem()).toBeNull();
});

test('a build that some versions of Node abort on is refused on those alone', () => {
  const versions = ['22.22.3', '24.19.0', '24.21.0', '24.22.0'];
  const refused = (symbol) => versions.filter((version) => abortProblem(version, () => Buffer.from(symbol)));
  expect(refused('_ZN4node28RemoveEnvironmentCleanupHook')).toEqual(['24.19.0', '24.21.0']);
  expect(refused('_ZN4node25AddEnvironmentCleanupHook')).toEqual([]);
});

test('a missing build names its cure', () => {
  expect(runBin({})).toMatchObject({ status: 1, stderr: expect.stringContaining('npm run build') });
});

test('missing packages name their cure', () => {
  expect(runBin({ 'dist/main.js': '' })).toMatchObject({ status: 1, stderr: expect.stringContaining('npm install') });
});

test('better-sqlite3 without its native part names its cure', () => {
  const scriptsOnly = ['better-sqlite3/package.json', 'better-sqlite3/lib', 'bindings', 'file-uri-to-path'];
  const { status, stderr } = runBin(
    { 'dist/main.js': '' },
    scriptsOnly.map((path) => `node_modules/${path}`),
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/native part of better-sqlite3 is missing.*npm rebuild better-sqlite3/s);
});
