import { invalid, TurnreelError } from '../../lib/errors.ts';
import type { Json } from '../../lib/json/values.ts';
import type { Arrival, Rejection } from '../batch.ts';
import { MAX_OTLP_NESTING } from '../otlp/json-common.ts';
import { readTurnRecord } from '../turn-records.ts';
import { type Format, type FormatReader, type ImportContext, type ImportOptions, readEach } from './format.ts';
import { FORMAT_NAMES, FORMATS } from './formats.ts';
import { SessionCount } from './session-count.ts';
import { type Bytes, type Entry, readEntries, valueWithin } from './values.ts';

/** A transcript may open with bookkeeping lines. Past this many values that no format knows, none will. */
const VALUES_TO_DETECT = 200;
const GIVE_UP_AFTER = 10_000;
const REJECTIONS_LISTED = 100;
/** Characters of events stored at a time. */
const BATCH_SIZE = 2 * 1024 * 1024;

export interface ImportReport {
  format: string;
  sessions: number;
  /** The first of them. */
  rejected: Rejection[];
  rejectedCount: number;
}

/** May resolve to the events that it left out. */
type StoreEvents = (arrivals: Arrival[]) => Promise<void> | Promise<Rejection[]>;

export class UnknownFormatError extends TurnreelError {
  constructor(reason: string) {
    super('invalid', `${reason} Turnreel imports these JSON formats, gzip or not: ${FORMAT_NAMES.join(', ')}.`);
  }
}

function unknownFormat(entries: Entry[]): UnknownFormatError {
  const [first] = entries;
  if (!first || first.kind === 'array end') return new UnknownFormatError('The file is empty.');
  const cause = first.kind === 'problem' ? ` Line ${first.line}: ${first.message}` : '';
  return new UnknownFormatError(`The file is in no known format.${cause}`);
}

function detect(entries: Entry[]): Format | undefined {
  for (const entry of entries) {
    const value = valueWithin(entry, MAX_OTLP_NESTING);
    const format = value === undefined ? undefined : FORMATS.find(({ recognises }) => recognises(value));
    if (format) return format;
  }
  return undefined;
}

/** About the length of its JSON. */
function sizeOf(value: Json | undefined): number {
  if (typeof value === 'string') return value.length + 4;
  if (typeof value !== 'object' || value === null) return 8;
  let size = 2;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else for (const key in value) size += key.length + sizeOf(value[key]);
  return size;
}

class FileImport {
  private readonly context: ImportContext;
  private readonly reader: FormatReader;
  private readonly sessions = new SessionCount();
  private readonly inExperiment = new Set<string>();
  private readonly rejected: Rejection[] = [];
  private rejectedCount = 0;
  private rejectedInARow = 0;
  private line = 1;
  private batch: Arrival[] = [];
  private batchSize = 0;
  private storedAny = false;

  constructor(
    private readonly format: Format,
    options: ImportOptions,
    private readonly store: StoreEvents,
  ) {
    this.context = { ...options, reject: (message) => this.reject(message) };
    this.reader = format.open(this.context);
  }

  /** False once the rest of the file is not worth reading. */
  async add(entries: Entry[]): Promise<boolean> {
    await this.collect(readEach(entries, this.context, (entry) => this.read(entry)));
    if (this.rejectedInARow < GIVE_UP_AFTER) return true;
    const message = `Reading stopped here, after ${this.rejectedInARow} refusals in a row.`;
    this.rejected.push({ line: this.line, message });
    return false;
  }

  async finish(): Promise<ImportReport> {
    await this.collect(readEach([this.reader], this.context, (reader) => reader.finish?.() ?? []));
    await this.flush();
    const { rejected, rejectedCount } = this;
    const [first] = rejected;
    if (first && !this.storedAny) throw invalid(`Nothing was imported. Line ${first.line}: ${first.message}`);
    return { format: this.format.name, sessions: this.sessions.total, rejected, rejectedCount };
  }

  private read(entry: Entry): Iterable<Arrival> {
    if (entry.kind === 'array end') return this.reader.endArray?.() ?? [];
    this.line = entry.line;
    const value = valueWithin(entry, this.format.maxNesting);
    if (value !== undefined) return this.reader.add(value);
    this.reader.skip?.();
    if (entry.kind === 'problem') this.reject(entry.message);
    return [];
  }

  private reject(message: string): void {
    this.rejectedInARow++;
    this.list(this.line, message);
  }

  private list(line: number, message: string): void {
    if (++this.rejectedCount <= REJECTIONS_LISTED) this.rejected.push({ line, message });
  }

  private async collect(arrivals: Iterable<Arrival>): Promise<void> {
    for (const arrival of arrivals) {
      this.rejectedInARow = 0;
      this.sessions.add(arrival);
      this.batch.push({ ...arrival, line: this.line });
      this.joinExperiment(arrival);
      this.batchSize += sizeOf(arrival.event);
      if (this.batchSize >= BATCH_SIZE) await this.flush();
    }
  }

  /** A record of its own names the experiment, so that the file's records keep their ids. */
  private joinExperiment({ address, event }: Arrival): void {
    const { experiment } = this.context;
    if (experiment === undefined) return;
    if (event.type === 'span') event.attributes['turnreel.experiment'] ??= experiment;
    if (address.kind !== 'session' || event.type === 'feedback' || this.inExperiment.has(address.id)) return;
    this.inExperiment.add(address.id);
    this.batch.push(readTurnRecord({ session_id: address.id, experiment }));
  }

  private async flush(): Promise<void> {
    const { batch } = this;
    if (batch.length === 0) return;
    this.batch = [];
    this.batchSize = 0;
    const stored = await this.store(batch);
    const left = Array.isArray(stored) ? stored : [];
    for (const { line, message } of left) this.list(line, message);
    this.storedAny ||= left.length < batch.length;
  }
}

/**
 * Reads a file of any known format and hands its events to `store`, a few megabytes at a time.
 * Throws if the format is unknown, or if everything in the file was refused.
 */
export async function importFile(bytes: Bytes, options: ImportOptions, store: StoreEvents): Promise<ImportReport> {
  let undetected: Entry[] = [];
  let file: FileImport | undefined;
  for await (const entries of readEntries(bytes)) {
    const format = file ? undefined : detect(entries.slice(0, VALUES_TO_DETECT - undetected.length));
    if (format) file = new FileImport(format, options, store);
    undetected = undetected.concat(entries);
    if (file ? !(await file.add(undetected.splice(0))) : undetected.length >= VALUES_TO_DETECT) break;
  }
  if (!file) throw unknownFormat(undetected);
  return file.finish();
}
