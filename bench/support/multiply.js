// Makes a large store from a small one, row by row, in a fraction of the time that sending it would take.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { Random } from './random.js';

const idOfCopy = (id, copy) => `${id}-${copy}`;

/** `changed` maps a column to its value in copy `n`. Copies lie side by side, as sessions of the same minute would. */
function multiplyTable(db, table, order, changed) {
  const columns = db.pragma(`table_info(${table})`).map(({ name }) => changed[name] ?? `original.${name}`);
  db.exec(`
    create temp table original as select * from ${table};
    delete from ${table};
    insert into ${table} select ${columns} from original cross join copies order by original.${order}, n;
    drop table original`);
}

/** The index holds no text, but it lists each word with its place. */
function multiplySearchIndex(db, keyOfCopy) {
  db.exec(`
    create virtual table temp.words using fts5vocab(main, search, instance);
    create temp table texts as select doc, group_concat(term, ' ' order by offset) as text from words group by doc;
    insert into search (search) values ('delete-all');
    insert into search (rowid, text) select ${keyOfCopy('doc')}, text from texts cross join copies order by doc, n`);
}

function multiplySegments(db, folder) {
  const members = db.prepare('select key, id, segment_offset, segment_length from sessions where segment_key = ?');
  const place = db.prepare('update sessions set segment_offset = ?, segment_length = ? where key = ?');
  for (const segment of db.prepare('select key, name from segments where not stale').all()) {
    const path = join(folder, 'archive', segment.name);
    const original = readFileSync(path);
    const written = [];
    let size = 0;
    for (const { key, id, segment_offset: offset, segment_length: length } of members.all(segment.key)) {
      const text = String(gunzipSync(original.subarray(offset, offset + length)));
      const member = gzipSync(text.replace(/"session":"[^"]*"/, `"session":"${id}"`));
      place.run(size, member.length, key);
      written.push(member);
      size += member.length;
    }
    writeFileSync(path, Buffer.concat(written));
    db.prepare('update segments set bytes = ? where key = ?').run(size, segment.key);
  }
}

/** Each copy has its own id, start, user and figures, so that sorts and filters find no runs of twins. */
export function multiplyStore(folder, copies, userCount) {
  const db = new Database(join(folder, 'turnreel.db'));
  const random = new Random(5, 0);
  db.function('id_of_copy', idOfCopy);
  db.function('varied', (figure) => (figure === null ? null : random.around(1e6, 0.2) * 1e-6 * figure));
  db.function('some_user', () => `user-${random.rank(userCount)}`);
  db.pragma('cache_size = -1000000');
  const keyOfCopy = (key) => `${key} * ${copies} + n`;
  db.transaction(() => {
    db.exec(`create temp table copies as select key as n from json_each('${JSON.stringify(Array(copies).fill(0))}')`);
    multiplyTable(db, 'sessions', 'key', {
      key: keyOfCopy('key'),
      id: 'id_of_copy(id, n)',
      started_at: 'started_at - n * 2000',
      user_id: 'some_user()',
      cost_usd: 'varied(cost_usd)',
      latency_ms: 'varied(latency_ms)',
      total_tokens: 'round(varied(total_tokens))',
    });
    for (const table of ['contents', 'parts', 'facets', 'tool_calls'])
      multiplyTable(db, table, 'session_key', { session_key: keyOfCopy('session_key') });
    db.exec(`update setups set sessions = sessions * ${copies}`);
    multiplySearchIndex(db, keyOfCopy);
    multiplySegments(db, folder);
    db.exec("insert into settings values ('rollupsOutdated', 'true')");
  })();
  db.close();
}
