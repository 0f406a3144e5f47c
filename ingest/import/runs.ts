import { createHash } from 'node:crypto';
import { asText, canonicalJson, type Json, type JsonObject } from '../../lib/json/values.ts';
import { MAX_ID_LENGTH } from '../../lib/model/events.ts';
import { clip } from '../../lib/text.ts';
import { type Arrival, contentId } from '../batch.ts';
import { readId } from '../checks.ts';
import { readTurnRecord } from '../turn-records.ts';
import { type Fields, present } from './conversation.ts';
import type { PlaceRequest } from './destination.ts';
import type { ImportContext, RunArrival } from './format.ts';
import { transcriptOf } from './same-conversation.ts';

const SUFFIX_LENGTH = 8;

/** The record that names an experiment which the user did not. Its id is what tells it from one that they did. */
const DEFAULT_EXPERIMENT = 'default-experiment';
export const DEFAULT_EXPERIMENT_EVENT = contentId('turn', DEFAULT_EXPERIMENT);

/** Without a name, it takes the session out of its default experiment. */
export const defaultExperimentRecord = (sessionId: string, experiment?: string): Arrival =>
  readTurnRecord(present({ session_id: sessionId, id: DEFAULT_EXPERIMENT, experiment }));

export const shortDigest = (value: Json) =>
  createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, SUFFIX_LENGTH);

export interface ImportedRun {
  /** The id that the file gives the session, if any. */
  id: Json | undefined;
  /** Set where other files may give the same id to other conversations. */
  idMayRepeat?: boolean;
  /** What makes the id of a run that has none, with the experiment. */
  content: Json;
  records: JsonObject[];
  /** Fields that describe the whole session. */
  about: Fields;
  defaultExperiment?: string;
  /** Tells apart the files that feed one session. */
  part?: string;
  firstTurn?: number;
}

/** Its id in the experiment that was named, then those that an earlier import may have given it. */
function idsFromContent(content: Json, { experiment, storedExperiments }: ImportContext): PlaceRequest['ids'] {
  // As contentId('run', [content, name]), reading the content once.
  const start = createHash('sha256').update(`[${canonicalJson(content)},`);
  const idIn = (name: string | null) =>
    `run-${start
      .copy()
      .update(`${canonicalJson(name)}]`)
      .digest('base64url')
      .slice(0, 20)}`;
  const wanted = experiment ?? null;
  return [idIn(wanted), ...[null, ...storedExperiments].filter((name) => name !== wanted).map(idIn)];
}

/** Suffixes from ever longer beginnings, so that a conversation finds its session again after it has grown. */
function suffixedIds(id: string, said: string[], experiment: string | undefined): string[] {
  const contents: Json[] = [];
  for (let length = 2; length <= said.length; length *= 2) contents.push(said.slice(0, length));
  contents.push([said, experiment ?? null]);
  return contents.map((content) => `${clip(id, MAX_ID_LENGTH - 2 * SUFFIX_LENGTH)}-${shortDigest(content)}`);
}

function placeRequestOf(run: ImportedRun, context: ImportContext): PlaceRequest {
  const id = readId('session_id', asText(run.id));
  const experiment = context.experiment ?? readId('experiment', asText(run.about.experiment));
  if (id === undefined) return { ids: idsFromContent(run.content, context), isByContent: true, experiment };
  if (!run.idMayRepeat) return { ids: [id], experiment };
  const transcript = transcriptOf(run.records);
  return { ids: [id, ...suffixedIds(id, transcript.exact, experiment)], experiment, transcript };
}

/** Each record's id is its place, so a file that has grown since its last import updates its session. */
export function runArrivals(run: ImportedRun, context: ImportContext): RunArrival[] {
  const { records, defaultExperiment, part = 'turn', firstTurn = 1 } = run;
  const request = placeRequestOf(run, context);
  const [sessionId] = request.ids;
  const about = present(run.about);
  const arrivals = [
    ...records.map((record, i) => ({ id: `${part}-${i + 1}`, turn: firstTurn + i, ...record })),
    ...(Object.keys(about).length > 0 ? [{ id: `${part}-about`, ...about }] : []),
  ].map((record) => readTurnRecord({ session_id: sessionId, ...record }));
  if (defaultExperiment) arrivals.push(defaultExperimentRecord(sessionId, defaultExperiment));
  return arrivals.map((arrival) => ({ ...arrival, run: request }));
}

/** A benchmark's verdict. */
export function outcomeOf(reward: number | undefined): string | undefined {
  if (reward === undefined) return undefined;
  return Math.abs(reward - 1) < 1e-6 ? 'success' : 'failure';
}
