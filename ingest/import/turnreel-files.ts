import { SEGMENT_FORMAT, SEGMENT_VERSION } from '../../db/archive/segment.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { MAX_NESTING, parseJson } from '../../lib/json/parse.ts';
import { isObject, type Json, type JsonObject } from '../../lib/json/values.ts';
import { type TraceEvent, traceIdOf } from '../../lib/model/events.ts';
import { excerpt } from '../../lib/text.ts';
import type { Arrival } from '../batch.ts';
import { mustBe, readId } from '../checks.ts';
import { EXPORT_FORMAT, EXPORT_VERSION } from '../export-format.ts';
import { checkSessionId } from '../otlp/spans.ts';
import { readTurnRecord } from '../turn-records.ts';
import { StoredEventShape } from './event-schemas.ts';
import type { Format } from './format.ts';
import { PackTexts } from './pack-texts.ts';

/** An event wraps what was sent, which may itself nest to the limit. */
const MAX_EVENT_NESTING = MAX_NESTING + 10;

const isHeader = (value: Json, format: string): value is JsonObject => isObject(value) && value.format === format;

function sessionOf(header: JsonObject, newest: number): string {
  const { version } = header;
  if (typeof version !== 'number') throw mustBe("The header's version", 'a number', version);
  if (version > newest)
    throw invalid(`A newer Turnreel wrote this (format ${version}; this one reads up to ${newest}). Upgrade Turnreel.`);
  const session = readId('session', header.session);
  if (session === undefined) throw mustBe("The header's session", 'a string', header.session);
  return session;
}

/** The event keeps its id, so importing it where it came from is a resend. */
function arrivalOf(value: Json, session: string): Arrival {
  const [issue] = StoredEventShape.safeParse(value).error?.issues ?? [];
  if (issue) {
    const problem = excerpt([issue.path.join('.'), issue.message].filter(Boolean).join(': '), 200);
    throw invalid(`This is no event that Turnreel wrote (${problem}). Export the session again.`);
  }
  // The event is stored as it was read. Zod's copy has its keys in another order, and would not be recognised as a resend.
  const event = value as TraceEvent;
  if (event.type === 'turn') {
    const { address } = readTurnRecord(event.record, session);
    return { address, event: { ...event, traceId: address.kind === 'trace' ? address.id : undefined } };
  }
  if ('attributes' in event) checkSessionId(event);
  const traceId = traceIdOf(event);
  return { address: traceId ? { kind: 'trace', id: traceId } : { kind: 'session', id: session }, event };
}

export const turnreelExport: Format = {
  name: EXPORT_FORMAT,
  maxNesting: MAX_EVENT_NESTING,
  recognises: (value) => isHeader(value, EXPORT_FORMAT),
  open(context) {
    /** Absent after a header that was refused: its events go with it. */
    let session: string | undefined;
    let begun = false;
    return {
      add(value) {
        if (!isHeader(value, EXPORT_FORMAT)) {
          if (!begun) throw invalid("This comes before the export's header line. Remove it.");
          return session === undefined ? [] : [arrivalOf(value, session)];
        }
        begun = true;
        session = undefined;
        session = sessionOf(value, EXPORT_VERSION);
        if (value.pinned === true) context.pin(session);
        return [];
      },
    };
  },
};

function parseEvent(text: string): Json | undefined {
  try {
    return parseJson(text, MAX_EVENT_NESTING);
  } catch (error) {
    if (error instanceof TurnreelError) throw error;
    return undefined;
  }
}

export const turnreelSegment: Format = {
  name: SEGMENT_FORMAT,
  maxNesting: MAX_EVENT_NESTING,
  recognises: (value) => isHeader(value, SEGMENT_FORMAT),
  open() {
    const texts = new PackTexts();
    /** Absent once a pack is found damaged. Its texts are numbered by place, so no later line can be trusted. */
    let session: string | undefined;
    return {
      add(value) {
        const current = session;
        session = undefined;
        if (isHeader(value, SEGMENT_FORMAT)) {
          texts.startPack();
          session = sessionOf(value, SEGMENT_VERSION);
          return [];
        }
        if (current === undefined) return [];
        if (Array.isArray(value)) texts.add(value);
        const events = Array.isArray(value) ? [] : [texts.expand(value, parseEvent)];
        session = current;
        return events.map((event) => arrivalOf(event, current));
      },
      skip() {
        session = undefined;
      },
    };
  },
};

/** Events of any sessions as one export, which is how the command line hands a server what it has read. */
export function asExport(arrivals: readonly Arrival[]): string {
  const lines: string[] = [];
  let session: string | undefined;
  for (const { address, event } of arrivals) {
    if (address.id !== session)
      lines.push(JSON.stringify({ format: EXPORT_FORMAT, version: EXPORT_VERSION, session: address.id }));
    session = address.id;
    lines.push(JSON.stringify(event));
  }
  return `${lines.join('\n')}\n`;
}
