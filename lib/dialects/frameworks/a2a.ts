import { asText } from '../../json/values.ts';
import type { Dialect } from '../dialect.ts';

const WAITS = new Map([
  ['input-required', 'The agent asked for more input'],
  ['auth-required', 'The agent asked for authorization'],
]);

/** The SDK polls its queues, and an empty or closed one raises. */
const QUEUE_SPANS = 'a2a.server.events.';

/** The Agent2Agent protocol. Its spans carry no conversation, so they make no turns. */
export const a2a: Dialect = {
  readSpan({ name, attributes }) {
    const stated = asText(attributes['a2a.task.state']);
    if (stated === undefined) return name.startsWith(QUEUE_SPANS) ? { harmless: true } : undefined;
    // Version 0.3 writes `input-required`, and 1.0 `TASK_STATE_INPUT_REQUIRED`.
    const state = stated
      .toLowerCase()
      .replaceAll('_', '-')
      .replace(/^task-?state[-.]/, '');
    const wait = WAITS.get(state);
    if (wait) return { paused: true, notes: [{ kind: 'pause', text: wait }] };
    return state === 'failed' || state === 'rejected' ? { error: `The A2A task ended as ${state}` } : undefined;
  },
};
