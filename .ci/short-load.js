// Sends a load to a server on this version of Node, archives it, and reads it back after a restart.
import assert from 'node:assert/strict';
import { generate } from '../bench/support/agent-load.js';
import { call, getJson, sendLoad } from '../bench/support/http.js';
import { ARCHIVING_NOW, inTempFolder, withTurnreel } from '../bench/support/servers.js';

const SESSIONS = 300;
const load = generate({ sessions: SESSIONS, t0: Date.now() - 3_600_000 });
const flags = [...ARCHIVING_NOW, '--sample-rate', '1'];

await inTempFolder(async (folder) => {
  await withTurnreel(folder, flags, async ({ url, settle }) => {
    await sendLoad(url, load);
    await settle();
    await call(`${url}/api/maintenance`, { method: 'POST' });
  });
  await withTurnreel(folder, flags, async ({ url }) => {
    assert.equal((await getJson(`${url}/api/stats`)).sessions, SESSIONS);
    for (const { id } of (await getJson(`${url}/api/sessions?limit=20`)).sessions)
      assert.ok((await getJson(`${url}/api/sessions/${encodeURIComponent(id)}`)).turns.length > 0);
  });
});
console.log(`Node ${process.versions.node} stored and read ${load.spans} spans.`);
