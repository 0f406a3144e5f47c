// Copied into dist/, where every entry uses it. Compiling the server takes longer than starting it, and each
// thread would do so anew, so the build saves V8's compiled code beside each bundle.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/** Compiled code fits only the Node that made it. */
export const cacheFileOf = (bundle) => `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;

export function compile(filename, source, cachedData) {
  return new Script(`(function (module, exports, require, __dirname, __bundleUrl) {${source}\n})`, {
    filename,
    cachedData,
  });
}

function savedCode(filename) {
  try {
    return readFileSync(cacheFileOf(filename));
  } catch {
    return undefined;
  }
}

export function loadBundle(url) {
  const filename = fileURLToPath(url);
  const run = compile(filename, readFileSync(filename, 'utf8'), savedCode(filename)).runInThisContext();
  const module = { exports: {} };
  run(module, module.exports, createRequire(url), dirname(filename), url.href);
}
