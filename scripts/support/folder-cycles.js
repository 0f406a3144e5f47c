// Finds folders that import each other, directly or by way of others. Biome sees only cycles between files.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const LAYERS = ['lib', 'db', 'ingest', 'server', 'app'];
const RELATIVE_IMPORT = /(?:from |import\(|import )'(\.[^']+)'/g;

/** The two folders side by side that hold two files. A file that lies beside them wires them together, and is in neither. */
function siblingsOf(importer, imported) {
  const from = importer.split('/');
  const to = imported.split('/');
  const depth = from.findIndex((name, i) => name !== to[i]) + 1;
  if (depth === 0 || depth === from.length || depth === to.length) return undefined;
  return [from.slice(0, depth).join('/'), to.slice(0, depth).join('/')];
}

/** For each folder, the folders that it imports, each with one import as an example. */
function importsByFolder(sources) {
  const graph = new Map();
  for (const [file, text] of sources) {
    for (const [, path] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = posix.join(posix.dirname(file), path);
      const [from, to] = siblingsOf(file, imported) ?? [];
      if (from) graph.set(from, (graph.get(from) ?? new Map()).set(to, `${file} imports ${imported}`));
    }
  }
  return graph;
}

/** Each cycle is a list of the imports that make it. `sources` are pairs of a path and its text. Types count too. */
export function folderCycles(sources) {
  const graph = importsByFolder(sources);
  const cycles = [];
  const finished = new Set();
  function visit(folder, trail) {
    const start = trail.findIndex((step) => step.folder === folder);
    if (start !== -1) return cycles.push(trail.slice(start).map(({ example }) => example));
    if (finished.has(folder)) return;
    for (const [next, example] of graph.get(folder) ?? []) visit(next, [...trail, { folder, example }]);
    finished.add(folder);
  }
  for (const folder of graph.keys()) visit(folder, []);
  return cycles;
}

export function sourcesIn(root) {
  const files = LAYERS.flatMap((layer) =>
    readdirSync(`${root}/${layer}`, { recursive: true }).map((name) => `${layer}/${name.replaceAll('\\', '/')}`),
  );
  const isSource = (file) => /\.tsx?$/.test(file) && !file.endsWith('.test.ts');
  return files.filter(isSource).map((file) => [file, readFileSync(`${root}/${file}`, 'utf8')]);
}
