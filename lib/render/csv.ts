import { stringify } from 'csv-stringify/sync';
import type { Summary } from '../api/session.ts';
import { isObject, type Json, type JsonObject, stringOf } from '../json/values.ts';
import { compareText } from '../text.ts';
import type { Traits } from '../traits.ts';

export type CsvSession = Summary & Pick<Traits, 'metadata' | 'scores'>;

type Cell = string | number | boolean | null | undefined;

/** Well within what spreadsheets open. Keys past these share one last column. */
const MOST_KEYED_COLUMNS = 1000;

const list = (items: string[]) => items.join('; ');

const COLUMNS: Record<string, (session: Summary) => Cell> = {
  id: (s) => s.id,
  startedAt: (s) => s.startedAt,
  title: (s) => s.title,
  agent: (s) => s.agent,
  userId: (s) => s.userId,
  models: (s) => list(s.models),
  outcome: (s) => s.outcome,
  problem: (s) => s.problem?.message,
  problemTurn: (s) => s.problem?.turn,
  findings: (s) => list(s.findings),
  latencyMs: (s) => s.latencyMs,
  runCount: (s) => s.runCount,
  turnCount: (s) => s.turnCount,
  modelCallCount: (s) => s.modelCallCount,
  toolCallCount: (s) => s.toolCallCount,
  failedToolCallCount: (s) => s.failedToolCallCount,
  lastTool: (s) => s.lastTool,
  inputTokens: (s) => s.tokens.input,
  cachedTokens: (s) => s.tokens.cached,
  cacheWriteTokens: (s) => s.tokens.cacheWrite,
  outputTokens: (s) => s.tokens.output,
  reasoningTokens: (s) => s.tokens.reasoning,
  costUsd: (s) => s.costUsd,
  costPartial: (s) => s.costPartial,
  tier: (s) => s.tier,
  keptFor: (s) => list(s.keptFor),
  partial: (s) => s.partial,
  pinned: (s) => s.pinned,
  experiment: (s) => s.experiment,
  taskId: (s) => s.taskId,
  trial: (s) => s.trial,
  tags: (s) => list(s.tags),
  senderWeight: (s) => s.senderWeight,
  traceIds: (s) => list(s.traceIds),
  failed: (s) => s.failed,
  environment: (s) => s.environment,
  version: (s) => s.version,
};

/** Some spreadsheets trim a cell before they look for a formula, which the library does not allow for. */
const guardIndented = (text: string) => (/^\s+[=+\-@]/.test(text) ? `'${text}` : text);

function rows(cells: Cell[][], bom: boolean): string {
  return stringify(cells, {
    bom,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Quoted, so that a spreadsheet that splits on semicolons or tabs cannot start a cell inside a text.
    quoted_string: true,
    // A negative number is no formula.
    cast: { boolean: String, string: guardIndented, number: (n) => ({ value: String(n), escape_formulas: false }) },
  });
}

/** By dotted key, as `Traits` has them, with nothing cut. */
export function metadataValues(metadata: JsonObject): Record<string, string[]> {
  const values = new Map<string, string[]>();
  const add = (key: string, value: Json): void => {
    if (Array.isArray(value)) for (const item of value) add(key, item);
    else if (isObject(value)) for (const [name, inner] of Object.entries(value)) add(`${key}.${name}`, inner);
    else if (value !== null) values.set(key, (values.get(key) ?? []).concat(stringOf(value)));
  };
  for (const [key, value] of Object.entries(metadata)) add(key, value);
  return Object.fromEntries(values);
}

/** A session's scores and metadata, named as in queries. */
function keyedValues({ scores, metadata }: CsvSession): Map<string, string[]> {
  const named = (prefix: string, values: Record<string, string[]>) =>
    Object.entries(values).map(([key, own]) => [`${prefix}.${key}`, own] as const);
  return new Map([...named('score', scores), ...named('meta', metadata)]);
}

/** A number only where writing it back gives the same text, so "007" and long ids stay as they are. */
function keyedCell(values: string[] | undefined): Cell {
  const text = values && list(values);
  return text !== undefined && Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

/** The fixed columns, then one for each score and metadata key that `addFrom` has seen. */
export class CsvColumns {
  private readonly keys = new Set<string>();

  addFrom(sessions: CsvSession[]): void {
    for (const session of sessions) {
      for (const key of keyedValues(session).keys()) if (this.keys.size < MOST_KEYED_COLUMNS) this.keys.add(key);
    }
  }

  /** Opens with a byte order mark, without which Excel does not read UTF-8. */
  header(): string {
    return rows([[...Object.keys(COLUMNS), ...this.sortedKeys(), 'otherFields']], true);
  }

  rows(sessions: CsvSession[]): string {
    const keys = this.sortedKeys();
    const cellsOf = (session: CsvSession): Cell[] => {
      const values = keyedValues(session);
      const others = [...values].filter(([key]) => !this.keys.has(key));
      return [
        ...Object.values(COLUMNS).map((cell) => cell(session)),
        ...keys.map((key) => keyedCell(values.get(key))),
        others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : null,
      ];
    };
    return rows(sessions.map(cellsOf), false);
  }

  private sortedKeys(): string[] {
    return [...this.keys].sort(compareText);
  }
}
