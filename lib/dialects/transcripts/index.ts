import type { JsonObject } from '../../json/values.ts';
import type { RecordEvent } from '../../model/events.ts';
import { readClaudeTurn } from './claude-code.ts';
import { readCodexTurn } from './codex.ts';
import { type TurnContent, turnRecord } from './turn.ts';

/** Reads the lines of one turn. An import only cuts a transcript into turns, so a mended dialect also mends stored ones. */
type TranscriptDialect = (lines: JsonObject[], place: JsonObject) => TurnContent;

const DIALECTS = new Map<string, TranscriptDialect>([
  ['claude-code', readClaudeTurn],
  ['codex', readCodexTurn],
]);

export const TRANSCRIPT_FORMATS = [...DIALECTS.keys()];

/** The event's turn record, with what its source lines say. */
export function wholeRecord({ record, source }: Pick<RecordEvent, 'record' | 'source'>): JsonObject {
  const content = source && DIALECTS.get(source.format)?.(source.lines, record);
  return content ? turnRecord(content, record) : record;
}
