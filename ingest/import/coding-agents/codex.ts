import { invalid } from '../../../lib/errors.ts';
import { readTimestamp } from '../../../lib/json/fields.ts';
import { asObject, asText, isObject, type JsonObject } from '../../../lib/json/values.ts';
import type { LineFormat } from '../line-format.ts';
import { InheritedHistory } from './codex-fork.ts';
import { CodexThread } from './codex-thread.ts';
import { UsageMeter } from './codex-usage.ts';

const LINE_TYPES = new Set(['session_meta', 'turn_context', 'response_item', 'event_msg']);

/** The earliest rollouts have no envelope: a bare header, then bare items. */
function headerIn(line: JsonObject): JsonObject | undefined {
  if (line.type === 'session_meta') return asObject(line.payload);
  const bare = 'instructions' in line && 'id' in line && 'timestamp' in line;
  return bare && Object.keys(line).length <= 4 && !('session_id' in line) ? line : undefined;
}

class RolloutReader {
  private opened?: { thread: CodexThread; inherited: InheritedHistory };
  private readonly meter = new UsageMeter();

  add(line: JsonObject): JsonObject[] {
    const time = readTimestamp(line.timestamp);
    if (!this.opened) {
      this.open(headerIn(line), time);
      return [];
    }
    const { thread, inherited } = this.opened;
    const payload = asObject(line.payload) ?? line;
    if (line.type === 'turn_context') thread.model = asText(payload.model) ?? thread.model;
    // Inherited counts are metered too, because the running total starts from them.
    const counted = payload.type === 'token_count' ? this.meter.count(payload) : undefined;
    if (inherited.includes(line, time)) return [];

    if (counted) thread.readUsage(counted, time);
    else if (line.type === 'token_usage_record') thread.readUsage(this.meter.record(payload), time);
    else if (line.type === 'event_msg') thread.readEvent(payload, time);
    else if (line.type === 'compacted') thread.note({ kind: 'compaction', text: asText(payload.message) });
    else if (line.type === 'response_item' || payload === line) thread.readItem(payload, time);
    return thread.take();
  }

  finish(): JsonObject[] {
    return this.opened?.thread.finish() ?? [];
  }

  private open(header: JsonObject | undefined, time: number | undefined): void {
    const id = asText(header?.id);
    if (!header || !id)
      throw invalid('No session_meta line with an id comes before this one. Import the rollout from its first line.');
    this.opened = { thread: new CodexThread(id, header), inherited: new InheritedHistory(header) };
    this.opened.thread.advance(time);
  }
}

export const codexRollout: LineFormat = {
  name: 'codex',
  recognises: (line) => (LINE_TYPES.has(asText(line.type) ?? '') && isObject(line.payload)) || !!headerIn(line),
  open: () => new RolloutReader(),
};
