import fc from 'fast-check';
import { expect } from 'vitest';
import { StoredEventShape } from '../ingest/import/event-schemas.ts';
import { Withholder } from '../ingest/withhold.ts';
import { Summary, Turn } from '../lib/api/session.ts';
import { SessionAssembler } from '../lib/assembly/assemble.ts';
import { digest } from '../lib/assembly/digest.ts';
import { IndexedTexts } from '../lib/assembly/indexed-text.ts';
import { skeletonOf } from '../lib/assembly/skeleton.ts';
import { TurnreelError } from '../lib/errors.ts';
import { pack, unpack } from '../lib/pack/pack.ts';
import { SessionEvents } from '../lib/pack/session-events.ts';
import { contextView } from '../lib/views/context-view.ts';
import { outlineOf, runViews, turnView } from '../lib/views/turns.ts';
import { waterfallOf } from '../lib/views/waterfall.ts';
import { seeded } from './arbitraries.ts';
import { assembly, faultless } from './events.ts';

/** Shrinking a large input takes minutes. TURNREEL_TEST_FUZZ=50 makes fifty times the runs. */
export const fuzzing = (runs) => ({ ...seeded(runs * (process.env.TURNREEL_TEST_FUZZ ?? 1)), endOnFailure: true });

export function unlessRefusal(error) {
  if (!(error instanceof TurnreelError)) throw error;
}

/** What `read` gives, or undefined if it refuses in a way that a user can be told. */
export function readOrRefuse(read) {
  try {
    return read();
  } catch (error) {
    return unlessRefusal(error);
  }
}

const AWKWARD = [
  ...[null, true, false, 0, -1, 0.5, 1e15, 1e21, 1e308, -1e308, '', ' ', 'NaN', '1e999', '-5', '\ud83d', '\0', '@@0'],
  ...['__proto__', 'constructor', '[{', '[null]', '{"role":7}', '9999-99-99', '0000-01-01', '%', 'x'.repeat(1100)],
  ...[[], {}, [null], [[]], [{}], { toString: 1, valueOf: 1 }, [{ toString: 1 }], JSON.parse('{"__proto__":{"a":1}}')],
];
export const awkwardJson = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD) },
  fc.jsonValue({ maxDepth: 2 }),
);

function placesIn(holder, places = []) {
  for (const [key, value] of Object.entries(holder)) {
    places.push([holder, key]);
    if (value !== null && typeof value === 'object') placesIn(value, places);
  }
  return places;
}

/** A number that is spread evenly, where fast-check's own favour the ends of their range. */
const place = fc.noBias(fc.nat());

function edited(sample, [at, from, action, awkward]) {
  const root = [JSON.parse(JSON.stringify(sample))];
  const places = placesIn(root);
  const [[holder, key], [donor, donorKey]] = [at, from].map((n) => places[n % places.length]);
  const inner = typeof holder[key] === 'string' && /^[[{].*[\]}]$/.test(holder[key]) && parsed(holder[key]);
  if (inner && action !== 'replace') holder[key] = JSON.stringify(edited(inner, [from, at, 'replace', awkward]));
  else if (action === 'remove' && holder !== root) delete holder[key];
  else holder[key] = action === 'copy' ? structuredClone(donor[donorKey]) : awkward;
  return JSON.parse(JSON.stringify(root[0]));
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One of `samples` with a few values replaced, removed or copied from elsewhere, in JSON inside strings too. */
export function mutatedJson(samples, maxEdits = 4) {
  const edit = fc.tuple(place, place, fc.constantFrom('replace', 'change', 'remove', 'copy'), awkwardJson);
  return fc
    .tuple(place, fc.array(edit, { minLength: 1, maxLength: maxEdits }))
    .map(([n, edits]) => edits.reduce(edited, samples[n % samples.length]));
}

/** One of `samples` with a few runs of bytes changed, added or cut out. */
export function mutatedBytes(samples) {
  const splice = fc.tuple(place, fc.constantFrom('same', 'same', 0, 7, 1e9), fc.uint8Array({ maxLength: 3 }));
  const apply = (bytes, [n, cut, added]) => {
    const at = n % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + (cut === 'same' ? added.length : cut))]);
  };
  return fc
    .tuple(place, fc.array(splice, { minLength: 1, maxLength: 3 }))
    .map(([n, splices]) => splices.reduce(apply, Buffer.from(samples[n % samples.length])));
}

const Figures = Summary.pick({ outcome: true, latencyMs: true, tokens: true, costUsd: true, trial: true });

function expectImportable(events) {
  for (const event of JSON.parse(JSON.stringify(events))) StoredEventShape.parse(event);
}

function digestOf(packed) {
  const events = new SessionEvents([{ packed, continues: false }]);
  const assembler = new SessionAssembler().addAll(events.byId.values());
  new IndexedTexts().add(assembler.statements.values());
  const session = faultless(assembler.finish(assembly));
  return { session, ...digest(session, events) };
}

/** Whatever a reader accepts can be stored, shown, sampled out, stripped of content, exported and imported again. */
export function expectUsable(arrivals = []) {
  const events = arrivals.map(({ event }) => event);
  const stored = unpack(String(Buffer.from(pack(events))));
  expect(JSON.stringify(stored.map((event) => event.read()))).toBe(JSON.stringify(events));
  const { session, figures } = digestOf(pack(events));
  Figures.parse(figures);
  expect(new Date(figures.startedAt).getTime()).not.toBeNaN();
  for (const turn of session.turns) {
    Turn.parse(turnView(turn));
    contextView(session, turn, 1000);
  }
  for (const view of [outlineOf, runViews, waterfallOf]) view(session);
  const withholder = new Withholder();
  const bare = events.map((event) => withholder.event(event));
  expectImportable([...events, ...bare, ...skeletonOf(session, stored).map((event) => event.read())]);
  digestOf(pack(bare));
}
