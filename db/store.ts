import type { Histogram, MaintenanceReport, Stats, Status } from '../lib/api/figures.ts';
import type { Matches, RawEvents, TurnContext, Waterfall } from '../lib/api/inspection.ts';
import type { Changes, Groups, Overview, Storage, ToolCallPage, ToolFigures } from '../lib/api/reports.ts';
import type { SessionDetail, SessionOutline, SessionPage, Turn } from '../lib/api/session.ts';
import type { ProjectSettings, ReindexReport } from '../lib/api/settings.ts';
import type { Grouping } from '../lib/query/grouping.ts';
import type { Query } from '../lib/query/parse.ts';
import type { Sort } from '../lib/query/sort.ts';
import type { RedactionKind } from '../lib/redaction/rules.ts';
import type { Policy } from '../lib/sampling/policy.ts';
import type { Address } from '../lib/session/router.ts';
import type { Traits } from '../lib/traits.ts';
import type { Role } from '../lib/vocabulary.ts';

export interface StoreLocation {
  dataDir: string;
  /** PostgreSQL. Without it, the database is SQLite in `dataDir`. */
  databaseUrl?: string;
  archiveUrl?: string;
}

export interface StoreOptions extends StoreLocation {
  policy: Policy;
  /** Whether verdicts, archiving and retention run in the background. */
  maintains: boolean;
}

export type ReportError = (doing: string, error: unknown) => void;

/** The events of one request for one trace or session, packed. */
export interface Chunk {
  address: Address;
  packed: string;
  imported?: boolean;
}

export interface ListRequest {
  query: Query;
  sort: Sort;
  limit: number;
  cursor?: string;
  /** Finds where a text search matched, which means opening each session listed. */
  withMatches?: boolean;
}

export interface GroupRequest {
  query: Query;
  by: Grouping;
  limit: number;
}

export interface ToolCallRequest {
  query: Query;
  tool?: string;
  failed?: boolean;
  limit: number;
  cursor?: string;
}

export interface OverviewRequest {
  rangeMs?: number;
  /** Null for the sessions that name no agent. */
  agent?: string | null;
  /** The IANA zone whose days the buckets follow; UTC if absent. */
  timeZone?: string;
}

export interface EventRequest {
  turn?: number;
  event?: string;
}

export interface ReindexRequest {
  query: Query;
  limit?: number;
  cursor?: string;
  /** Also redacts the stored events, which cannot be undone. */
  redact?: readonly RedactionKind[];
}

export interface StoredKey {
  id: string;
  project: string;
  role: Role;
  name: string | null;
  /** Of the secret, which is stored nowhere. */
  hash: string;
  createdAt: number;
  revokedAt: number | null;
}

/** Bytes, over all projects. */
export interface Usage {
  database: number;
  archive: number;
  /** Acknowledged and not yet filed. */
  waiting: number;
}

/** Methods that take a session id also take one of its trace ids, and throw `not_found` for an unknown one. */
export interface StoreReads {
  status(project: string): Promise<Omit<Status, 'version'>>;
  listSessions(project: string, request: ListRequest): Promise<SessionPage>;
  stats(project: string, query: Query): Promise<Stats>;
  histogram(project: string, query: Query, timeZone?: string): Promise<Histogram>;
  /** Null when nothing has changed. */
  changesSince(project: string, revision: number | null): Promise<Changes | null>;
  groups(project: string, request: GroupRequest): Promise<Groups>;
  listTraits(project: string, request: ListRequest): Promise<{ sessions: Traits[]; nextCursor: string | null }>;
  /** What `putDocument` stored under this name. */
  getDocument(project: string, name: string): Promise<unknown>;
  keyedFields(project: string): Promise<string[]>;
  listToolCalls(project: string, request: ToolCallRequest): Promise<ToolCallPage>;
  toolFigures(project: string, query: Query): Promise<ToolFigures>;
  overview(project: string, request: OverviewRequest): Promise<Overview>;
  storage(project: string): Promise<Omit<Storage, 'problems'>>;
  getContext(project: string, id: string, index: number, full: boolean): Promise<TurnContext>;
  getWaterfall(project: string, id: string): Promise<Waterfall>;
  getEvents(project: string, id: string, request: EventRequest): Promise<RawEvents>;
  getMatches(project: string, id: string, query: Query): Promise<Matches>;
  /** `whole` gives every turn, with nothing cut. */
  getSession(project: string, id: string, fromTurn: number, options?: { whole?: boolean }): Promise<SessionDetail>;
  getOutline(project: string, id: string): Promise<SessionOutline>;
  getTurn(project: string, id: string, index: number): Promise<Turn>;
  /** A session's events, packed; the same from every tier that has its content. */
  getPack(project: string, id: string): Promise<{ id: string; packed: string }>;
  getSettings(project: string): Promise<ProjectSettings>;
  /** The sessions that have reached `MAX_SESSION_EVENTS` or `MAX_PACK_LENGTH`, and their traces. */
  fullSessions(project: string): Promise<{ sessionIds: string[]; traceIds: string[] }>;
  /** Every project that has a session, a key or settings; the default one always. */
  listProjects(): Promise<string[]>;
  /** Of every project, revoked ones too, oldest first. */
  listKeys(): Promise<StoredKey[]>;
  usage(): Promise<Usage>;
  /** The time that all servers on this store go by. */
  clock(): Promise<number>;
}

export interface StoreWrites {
  /** Resolves once the chunks are synced to disk, or throws `unavailable`. Repeats are harmless. */
  append(project: string, chunks: Chunk[]): Promise<void>;
  /** A statistic, which a crash may lose a moment of. */
  countReceived(project: string, bytes: number): Promise<void>;
  /** Resolves once everything appended so far shows in reads. */
  catchUp(): Promise<void>;
  /** Does all due work now: verdicts, archiving, retention, giving disk back. */
  maintain(): Promise<MaintenanceReport>;
  /** What is failing in this server's background work, as sentences. */
  problems(): Promise<string[]>;
  restore(project: string, id: string): Promise<void>;
  setPinned(project: string, id: string, pinned: boolean): Promise<void>;
  deleteSession(project: string, id: string): Promise<void>;
  deleteSessions(project: string, query: Query): Promise<number>;
  /** Keeps a small JSON value that belongs to no session, such as a report. */
  putDocument(project: string, name: string, value: unknown): Promise<void>;
  /** Stores `next` only if the document still equals `expected`, as `getDocument` gave it. */
  swapDocument(project: string, name: string, expected: unknown, next: unknown): Promise<boolean>;
  /** With `onlyFirst`, nothing is added if any key was ever made. Returns whether it was added. */
  addKey(key: Omit<StoredKey, 'createdAt' | 'revokedAt'>, options?: { onlyFirst?: boolean }): Promise<boolean>;
  revokeKey(id: string): Promise<void>;
  /** Takes or renews a lease for `ms`. False while another holder has it. */
  acquireLease(name: string, holder: string, ms: number): Promise<boolean>;
  releaseLease(name: string, holder: string): Promise<void>;
  updateSettings(project: string, changes: Partial<ProjectSettings>): Promise<void>;
  /** Assembles stored sessions again, in every tier, without moving them to another. */
  reindex(project: string, request: ReindexRequest): Promise<ReindexReport>;
}

export interface Store extends StoreReads, StoreWrites {
  close(): Promise<void>;
}

/** The method names at run time, for stores that forward calls. The types keep the lists complete. */
export const READ_METHODS: Record<keyof StoreReads, true> = {
  status: true,
  listSessions: true,
  stats: true,
  histogram: true,
  changesSince: true,
  groups: true,
  listTraits: true,
  getDocument: true,
  keyedFields: true,
  listToolCalls: true,
  toolFigures: true,
  overview: true,
  storage: true,
  getContext: true,
  getWaterfall: true,
  getEvents: true,
  getMatches: true,
  getSession: true,
  getOutline: true,
  getTurn: true,
  getPack: true,
  getSettings: true,
  fullSessions: true,
  listProjects: true,
  listKeys: true,
  usage: true,
  clock: true,
};

export const WRITE_METHODS: Record<keyof StoreWrites, true> = {
  append: true,
  countReceived: true,
  catchUp: true,
  maintain: true,
  problems: true,
  restore: true,
  setPinned: true,
  deleteSession: true,
  deleteSessions: true,
  putDocument: true,
  swapDocument: true,
  addKey: true,
  revokeKey: true,
  acquireLease: true,
  releaseLease: true,
  updateSettings: true,
  reindex: true,
};
