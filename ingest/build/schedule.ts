import { addressKey, type Waiting } from '../../db/events/inbox.ts';
import { groupBy } from '../../lib/collections.ts';

/** One transaction stores what about this much builds into, so that an acknowledgement never waits long behind it. */
const GROUP_BYTES = 1_000_000;
/** Sessions that share a batch are in memory together. Few of them are garbage before V8 would copy them. */
const BATCH_BYTES = 400_000;
const BATCH_GROUPS = 250;

/** The waiting chunks of one session, as far as that can be told without reading them, in order of arrival. */
export interface Group {
  name: string;
  chunks: [Waiting, ...Waiting[]];
}

export function groupsOf(waiting: Waiting[]): Group[] {
  // All the chunks of an address go together, so that they are built in order.
  const names = new Map<string, string>();
  const nameOf = (chunk: Waiting) => {
    const name = names.get(addressKey(chunk)) ?? `${chunk.project}\n${chunk.sessionId ?? chunk.address}`;
    names.set(addressKey(chunk), name);
    return name;
  };
  return Array.from(groupBy(waiting, nameOf), ([name, chunks]) => ({ name, chunks: chunks as Group['chunks'] }));
}

/** As much of a group as one batch takes. The rest waits for the next pass, so that other sessions get their turn. */
function startOf({ name, chunks: [first, ...later] }: Group): Group & { bytes: number } {
  const start = { name, chunks: [first] as Group['chunks'], bytes: first.bytes };
  for (const chunk of later) {
    if (start.bytes + chunk.bytes > GROUP_BYTES) break;
    start.chunks.push(chunk);
    start.bytes += chunk.bytes;
  }
  return start;
}

export const fitsOneBatch = (group: Group) => startOf(group).chunks.length === group.chunks.length;

/** Each batch is within one project. */
export function* batchesOf(groups: Group[]): Generator<Group[]> {
  for (const own of groupBy(groups, ({ chunks }) => chunks[0].project).values()) {
    let batch: Group[] = [];
    let bytes = 0;
    for (const start of own.map(startOf)) {
      if (batch.length > 0 && (bytes + start.bytes > BATCH_BYTES || batch.length === BATCH_GROUPS)) {
        yield batch;
        batch = [];
        bytes = 0;
      }
      batch.push(start);
      bytes += start.bytes;
    }
    yield batch;
  }
}
