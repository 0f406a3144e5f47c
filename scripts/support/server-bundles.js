// Bundles the server so that it starts quickly: one CommonJS file for each thread, with its compiled code.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { cacheFileOf, compile } from './load-bundle.js';
import { readJson, root } from './process.js';

/** What every start loads. Other packages are native or load on first use, and stay in node_modules. */
const BUNDLED_PACKAGES = [
  '@hono/node-server',
  '@hono/zod-openapi',
  'commander',
  'csv-stringify',
  'drizzle-orm',
  'fastest-levenshtein',
  'hono',
  'lru-cache',
  'pino',
  'prom-client',
  'protobufjs',
  'string-width',
  'wrap-ansi',
  'zod',
];

const LOADER = 'load-bundle.js';

/** V8 compiles a function at its first call, and so would save next to nothing of code that has not run. */
function compiledCode(path, source) {
  setFlagsFromString('--no-lazy');
  const script = compile(path, source);
  // Code saved under other flags than its reader's is refused.
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** One character beyond Latin-1 doubles the memory of a whole source. esbuild leaves those in comments and patterns. */
const escaped = (source) =>
  source.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Returns the files unwritten. All lie side by side, so `new URL('./x', import.meta.url)` means the same in each. */
export async function bundleServer(bundle, entries, dist) {
  const { dependencies } = readJson(join(root, 'package.json'));
  const bundles = await bundle({
    entryPoints: entries,
    outdir: dist,
    format: 'cjs',
    external: Object.keys(dependencies).filter((name) => !BUNDLED_PACKAGES.includes(name)),
    define: { 'import.meta.url': '__bundleUrl' },
    // Saved code cannot import(), so it requires.
    supported: { 'dynamic-import': false },
  });
  const files = [{ path: join(dist, LOADER), contents: readFileSync(new URL(LOADER, import.meta.url)) }];
  for (const { path: entry, text: source } of bundles) {
    const text = escaped(source);
    // V8 compares only the length of a source with that of its saved code, so the name tells versions apart.
    const name = `bundle-${hash('sha256', text).slice(0, 12)}.cjs`;
    const path = join(dist, name);
    const start = `import { loadBundle } from './${LOADER}';\n\nloadBundle(new URL('./${name}', import.meta.url));\n`;
    files.push(
      { path, contents: text },
      { path: cacheFileOf(path), contents: compiledCode(path, text) },
      { path: entry, contents: start },
    );
  }
  return files;
}
