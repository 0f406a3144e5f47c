import { DAY, HOUR } from '../lib/units.ts';
import { T0 } from './events.ts';

/* A help desk whose prompt names the day and the customer. Without its rule, it invents the return window. */

export const RULE = 'Always call get_policy first.';
export const startOf = (n) => T0 - 30 * DAY + n * HOUR;

export function deskSession(n, { hasRule = true, lines = [], ...fields } = {}) {
  const day = new Date(startOf(n)).toDateString();
  const system = ['You help customers.', `Today is ${day}.`, `You talk to Customer${n}.`, hasRule && RULE, ...lines];
  const asksPolicy = n % 3 === 0;
  const invents = asksPolicy && !hasRule;
  return {
    session_id: `s${n}`,
    turn: 1,
    timestamp: startOf(n),
    agent: 'desk',
    system: system.filter(Boolean).join('\n'),
    model_call: { model: 'gpt-4o', tokens_in: 100, duration_ms: 100 },
    input: 'Can I return these?',
    tool_calls: invents ? [] : [{ name: asksPolicy ? 'get_policy' : 'find_order', result: '30 days' }],
    response: invents ? 'You have 60 days.' : 'You have 30 days.',
    outcome: 'success',
    feedback: invents ? { value: 'down' } : undefined,
    ...fields,
  };
}

export const deskSessions = (count, about = (_n) => ({})) =>
  Array.from({ length: count }, (_, n) => deskSession(n, about(n)));
