import { Command } from 'commander';
import { invalid } from '../../lib/errors.ts';
import type { Comparison, Experiment, ExperimentList } from '../../lib/evals/api.ts';
import { checkGate } from '../../lib/evals/gate.ts';
import { comparisonPath, experimentPath } from '../../lib/evals/paths.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import { type Target, withTargetFlags } from '../commands/connection.ts';
import { jsonFlag, print, printJson } from '../commands/output.ts';
import { withReading } from '../commands/reading.ts';
import { flag, numberIn } from '../config.ts';

interface Flags extends Target {
  against?: string;
  k?: number;
  minPassHat?: number;
  json?: boolean;
}

const loadText = () => import('../../lib/evals/text.ts');

async function listExperiments(flags: Flags): Promise<void> {
  // An empty variable in a CI script must not turn the check into a list that exits with 0.
  if (flags.against !== undefined || flags.k !== undefined) {
    throw invalid('--against, --k and --min-pass-hat need an experiment: turnreel evals NAME.');
  }
  const list = await withReading(flags, (api) => api.json<ExperimentList>('GET', '/api/experiments'));
  if (flags.json) await printJson(list);
  else if (list.experiments.length > 0) await print([(await loadText()).listText(list)]);
  else console.error('There are no experiments yet. Send sessions with experiment and task_id, or import some.');
  if (list.more) console.error('Only the largest experiments are listed.');
}

async function showExperiment(name: string, flags: Flags): Promise<void> {
  const { against, k, minPassHat } = flags;
  if (against === '') throw invalid('--against needs the name of an experiment. "turnreel evals" lists them.');
  const { experiment, comparison } = await withReading(flags, async (api) => ({
    experiment: await api.json<Experiment>('GET', experimentPath(name)),
    comparison: against ? await api.json<Comparison>('GET', comparisonPath(name, against)) : undefined,
  }));
  const gate = k === undefined || minPassHat === undefined ? undefined : checkGate(experiment, k, minPassHat);
  if (flags.json) await printJson({ ...(comparison ?? experiment), gate });
  else {
    const { comparisonText, experimentText } = await loadText();
    await print([comparison ? comparisonText(comparison) : experimentText(experiment)]);
  }
  if (!gate) return;
  const lines = [gate.passed ? 'Passed:' : 'Failed:', gate.message, experiment.notice ?? ''];
  console.error(escapeControls(lines.join(' ').trim()));
  if (!gate.passed) process.exitCode = 1;
}

export const evalsCommand = withTargetFlags(new Command('evals'))
  .description('list experiments, report on one, compare two, or fail a CI job on a low pass^k')
  .argument('[name]', 'an experiment')
  .addOption(flag('--against <other>', 'compare with this experiment, task by task'))
  .addOption(flag('--k <trials>', 'the k of pass^k that --min-pass-hat checks', numberIn(1, 1_000_000, true)))
  .addOption(flag('--min-pass-hat <share>', 'exit with 1 if pass^k is under this, from 0 to 1', numberIn(0, 1)))
  .addOption(jsonFlag("print the API's reply, with the check as gate"))
  .action(async (name: string | undefined, flags: Flags) => {
    if ((flags.k === undefined) !== (flags.minPassHat === undefined)) {
      throw invalid('--k and --min-pass-hat go together, as in --k 4 --min-pass-hat 0.6.');
    }
    await (name ? showExperiment(name, flags) : listExperiments(flags));
  });
