import { Command } from 'commander';
import { formatCost } from '../../lib/figures.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import type { Explanation } from '../../lib/suspects/api.ts';
import { type Target, withTargetFlags } from '../commands/connection.ts';
import { jsonFlag, print, printJson } from '../commands/output.ts';
import { withReading } from '../commands/reading.ts';
import { numberIn } from '../config.ts';

interface Flags extends Target {
  model: string;
  maxUsd?: number;
  json?: boolean;
}

export const explainCommand = withTargetFlags(new Command('explain'))
  .description('ask a model why a session went wrong, and store its opinion')
  .argument('<id>', 'a session id, or one of its trace ids')
  .requiredOption('--model <provider:model>', 'the model to send the session to')
  .option('--max-usd <dollars>', 'the most that it may cost (default: 0.25)', numberIn(0.0001, 1e6))
  .addOption(jsonFlag('print the result as JSON'))
  .action(async (id: string, flags: Flags) => {
    const { model, maxUsd } = flags;
    const path = `/api/sessions/${encodeURIComponent(id)}/explain`;
    const request = { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ model, maxUsd }) };
    const found = await withReading(flags, (api) => api.json<Explanation>('POST', path, request));
    const heading = `The opinion of ${model}, for ${formatCost(found.costUsd)}. It cites turn ${found.turns.join(', ')}.`;
    await (flags.json ? printJson(found) : print([`${escapeControls(`${heading}\n${found.explanation}`)}\n`]));
  });
