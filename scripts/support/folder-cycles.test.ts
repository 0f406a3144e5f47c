import { expect, test } from 'vitest';
import { folderCycles } from './folder-cycles.js';

const importing = (file, ...paths) => [file, paths.map((path) => `import type { X } from '${path}';`).join('\n')];

test('folders that import each other are found, by way of a third too, although no files do', () => {
  const chain = [importing('lib/a/one.ts', '../b/one.ts'), importing('lib/b/two.ts', '../c/deep/one.ts')];
  expect(folderCycles(chain)).toEqual([]);
  expect(folderCycles([...chain, importing('lib/c/two.ts', '../a/two.ts')])).toEqual([
    [
      'lib/a/one.ts imports lib/b/one.ts',
      'lib/b/two.ts imports lib/c/deep/one.ts',
      'lib/c/two.ts imports lib/a/two.ts',
    ],
  ]);
});

test('a file that wires folders together may be imported by them', () => {
  expect(folderCycles([importing('db/store.ts', './a/one.ts'), importing('db/a/one.ts', '../store.ts')])).toEqual([]);
});
