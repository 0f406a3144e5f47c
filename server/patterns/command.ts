import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import type { Patterns, Review, ReviewState } from '../../lib/patterns/api.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import { HOUR, parseDuration } from '../../lib/units.ts';
import { type Connection, type Target, withConnection, withTargetFlags } from '../commands/connection.ts';
import { catchInterrupt } from '../commands/interrupt.ts';
import { currentScreen, jsonFlag, print, printJson } from '../commands/output.ts';
import { queryOf, withReading } from '../commands/reading.ts';
import { numberIn } from '../config.ts';

interface Flags extends Target {
  slow?: boolean;
  json?: boolean;
  model?: string;
  every?: string;
  maxUsd?: number;
  maxOutputTokens?: number;
}

const REVIEW_PATH = '/api/patterns/review';

function hoursOf(every: string): number | null {
  if (every === 'off') return null;
  const hours = (parseDuration(every) ?? 0) / HOUR;
  if (hours < 1) throw invalid('--every takes a duration of an hour or more, such as 24h or 7d, or off.');
  return hours;
}

async function schedule(api: Connection, everyHours: number | null, flags: Flags): Promise<void> {
  const { settings } = await api.json<ReviewState>('GET', REVIEW_PATH);
  const model = flags.model ?? settings?.model;
  if (!model && everyHours !== null) throw invalid('--every needs a model. Add --model, such as openai:gpt-4o-mini.');
  const maxUsd = flags.maxUsd ?? settings?.maxUsd;
  const maxOutputTokens = flags.maxOutputTokens ?? settings?.maxOutputTokens;
  if (model)
    await api.send('PATCH', '/api/settings', { patternReview: { model, everyHours, maxUsd, maxOutputTokens } });
  if (flags.json) await printJson(await api.json('GET', REVIEW_PATH));
  else if (everyHours === null) console.log('Reviews run only on demand.');
  else console.log(`${model} reviews failed and slow sessions every ${flags.every}, while the server runs.`);
}

/** Ctrl-C cancels the review, or it would go on spending in the server. */
async function runReview(api: Connection, q: string, model: string, flags: Flags): Promise<Review> {
  const search = new URLSearchParams({ q, model });
  for (const limit of ['maxUsd', 'maxOutputTokens'] as const) if (flags[limit]) search.set(limit, String(flags[limit]));
  const interrupted = catchInterrupt();
  let state = await api.json<ReviewState>('POST', `${REVIEW_PATH}?${search}`);
  let told = '';
  while (state.running) {
    const { reviewed, total } = state.running;
    const progress = `Read ${reviewed} of ${total} sessions.`;
    if (total > 0 && progress !== told) console.error(progress);
    told = progress;
    await sleep(250);
    state = await api.json<ReviewState>(interrupted.aborted ? 'DELETE' : 'GET', REVIEW_PATH);
  }
  if (state.review && !state.error) return state.review;
  throw new TurnreelError('unavailable', escapeControls(state.error ?? 'The review was not stored. Run it again.'));
}

async function showPatterns(q: string, flags: Flags): Promise<void> {
  const search = new URLSearchParams({ q, target: flags.slow ? 'slow' : 'failed' });
  const found = await withReading(flags, (api) => api.json<Patterns>('GET', `/api/patterns?${search}`));
  const { patternsText } = await import('../../lib/patterns/text.ts');
  await (flags.json ? printJson(found) : print([patternsText(found, currentScreen())]));
  if (found.notice && !flags.json) console.error(found.notice);
}

async function showReview(q: string, model: string, flags: Flags): Promise<void> {
  const review = await withReading(flags, (api) => runReview(api, q, model, flags));
  const { reviewText } = await import('../../lib/patterns/text.ts');
  await (flags.json ? printJson(review) : print([reviewText(review, currentScreen())]));
}

// The flags that spend money have no environment variable, so that a plain `turnreel patterns` is always free.
export const patternsCommand = withTargetFlags(new Command('patterns'))
  .description('rank what sets failed or slow sessions apart')
  .argument('[query...]', "the sessions to compare, such as 'agent:support started:>-7d'")
  .allowUnknownOption()
  .option('--slow', "explain slow sessions (their agent's P90 and up) instead of failed ones")
  .option('--model <provider:model>', "have this model review the last 7 days' failed and slow sessions instead")
  .option('--every <duration>', 'save the model and review on a schedule, such as 7d; off reviews only on demand')
  .option('--max-usd <dollars>', 'the most that one review may spend (default: 1)', numberIn(0.0001, 1e6))
  .option(
    '--max-output-tokens <count>',
    'the limit on a reply, with its reasoning (default: 4000)',
    numberIn(16, 1e6, true),
  )
  .addOption(jsonFlag('print the result as JSON'))
  .action(async (words: string[], flags: Flags) => {
    const q = queryOf(words);
    const { model, every, slow, maxUsd, maxOutputTokens } = flags;
    const reviews = model !== undefined || every !== undefined;
    if (slow && reviews) throw invalid('A review reads failed and slow sessions together. Leave out --slow.');
    if (maxUsd !== undefined && !reviews) throw invalid('--max-usd caps a review. Add --model or --every.');
    if (maxOutputTokens && !reviews) throw invalid('--max-output-tokens limits a review. Add --model or --every.');
    if (every === undefined) return model === undefined ? showPatterns(q, flags) : showReview(q, model, flags);
    if (q) throw invalid('A scheduled review covers every session. Leave out the query.');
    const everyHours = hoursOf(every);
    return withConnection(flags, (api) => schedule(api, everyHours, flags));
  });
