import { expect, type Page } from '@playwright/test';
import { currentTurn } from './product.ts';

export const replay = (url: string, id: string, turn = 1) => `${url}/session?id=${encodeURIComponent(id)}&turn=${turn}`;

export async function expectTurn(page: Page, turn: number) {
  await expect(currentTurn(page)).toHaveAccessibleName(`Turn ${turn}`);
  await expect(currentTurn(page).getByRole('heading')).toBeInViewport();
}

export const inspector = (page: Page) => page.getByRole('tabpanel');
export const turnRows = (page: Page) => page.getByRole('region', { name: 'Turns' }).getByRole('button');
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

/** The words that a search has marked. */
export const marked = (page: Page) => page.evaluate(() => [...(CSS.highlights.get('match') ?? [])].map(String));

const prompt = (days: number) => `You book trips. Never refund a ticket after ${days} days. Be brief.`;
const note = (n: number) => ({ role: 'user', content: `${n}: a question about stop number ${n}` });

/** Eight turns that state their context. At the seventh, the prompt and the tools change and two messages go. */
export const trip = Array.from({ length: 8 }, (_, position) => {
  const turn = position + 1;
  const late = turn >= 7;
  const notes = Array.from({ length: turn }, (_, n) => note(n + 1)).slice(late ? 2 : 0);
  return {
    session_id: 'trip',
    turn,
    input: turn === 1 ? 'Rebook my trip to Lisbon' : undefined,
    reasoning: `Thinking about stop ${turn}`,
    context: [{ role: 'system', content: prompt(late ? 14 : 30) }, ...notes],
    tools: late ? ['find_flight', 'cancel_ticket'] : ['find_flight', 'find_hotel'],
    model_call: { model: 'gpt-4o', tokens_in: 3200 * notes.length, tokens_out: 20, duration_ms: 400 },
    tool_call: { name: turn === 8 ? 'cancel_ticket' : 'find_flight', args: { stop: turn } },
    tool_result: turn === 7 ? { error: 'fare has expired' } : { seats: turn, duration_ms: 50 },
    outcome: turn === 8 ? 'failure' : undefined,
  };
});

/** Turns `first` to `last` of a session that is still running. They are dated, so a late one takes its place. */
export const steps = (sessionId: string, first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, n) => first + n).map((turn) => ({
    session_id: sessionId,
    id: `step ${turn}`,
    turn,
    timestamp: new Date(Date.UTC(2026, 0, 5, 12, 0, turn)).toISOString(),
    reasoning: `Step ${turn}\n${'A line of thought\n'.repeat(4)}`,
    model_call: { model: 'gpt-4o', tokens_in: 100 * turn, tokens_out: 20, duration_ms: 400 },
    tool_call: { name: 'look', args: { shelf: turn } },
    tool_result: `Shelf ${turn} is full`,
  }));
