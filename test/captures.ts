import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

const CAPTURES = fileURLToPath(new URL('./fixtures/captures', import.meta.url));

/** The requests that real SDKs sent, decompressed: a list for each scenario. */
export function capturedScenarios() {
  const lists = readdirSync(CAPTURES, { recursive: true }).filter((name) => name.endsWith('requests.json'));
  return lists.sort().map((list) =>
    JSON.parse(readFileSync(join(CAPTURES, list), 'utf8')).map(({ path, file, contentType, contentEncoding }) => {
      const sent = readFileSync(join(CAPTURES, list, '..', file));
      return { path, contentType, body: contentEncoding === 'gzip' ? gunzipSync(sent) : sent };
    }),
  );
}
