import { countOf, formatCost, formatCount, formatPercent } from '../figures.ts';
import type { Comparison, Experiment } from './api.ts';

/** One line of an experiment's report, worded alike for the terminal and the viewer. */
interface Figure {
  label: string;
  value: string;
  detail: string;
}

const NO_SUCCESS = { value: 'unknown', detail: 'No trial passed' };
const rounded = (amount: number, places: number) => formatCount(Number(amount.toFixed(places)));

function rateFigure({ successRate: rate }: Experiment) {
  if (!rate) return { value: 'unknown', detail: 'No trial is counted' };
  const detail = `95% interval ${formatPercent(rate.low)} to ${formatPercent(rate.high)}`;
  return { value: formatPercent(rate.value), detail };
}

function toolFigure({ toolAccuracy: accuracy }: Experiment) {
  if (!accuracy) return { value: 'unknown', detail: 'No tool was called' };
  const { basis, value, right, of } = accuracy;
  const what = basis === 'expected_tools' ? 'expected calls made' : 'calls did not fail';
  return { value: formatPercent(value), detail: `${formatCount(right)} of ${formatCount(of)} ${what}` };
}

function tokenFigure({ tokens, tokensPartial }: NonNullable<Experiment['perSuccess']>) {
  if (tokens === null) return { value: 'no usage', detail: 'No token counts were sent' };
  if (tokensPartial) return { value: `≥ ${rounded(tokens, 0)}`, detail: 'Some calls sent no counts' };
  return { value: rounded(tokens, 0), detail: 'Input and output' };
}

function costFigure({ costUsd, costPartial }: NonNullable<Experiment['perSuccess']>) {
  if (costUsd === null) return { value: 'unpriced', detail: 'No cost or price is known' };
  if (costPartial) return { value: `≥ ${formatCost(costUsd)}`, detail: 'Some calls are unpriced' };
  return { value: formatCost(costUsd), detail: 'Failed trials included' };
}

export function figuresOf(experiment: Experiment): Figure[] {
  const { perSuccess: spent, passed, trials } = experiment;
  const share = `${formatCount(passed)} of ${countOf(trials, 'trial')} passed`;
  return [
    { label: 'Success rate', ...rateFigure(experiment) },
    { label: 'Tool-use accuracy', ...toolFigure(experiment) },
    { label: 'Turns per success', ...(spent ? { value: rounded(spent.turns, 1), detail: share } : NO_SUCCESS) },
    { label: 'Tokens per success', ...(spent ? tokenFigure(spent) : NO_SUCCESS) },
    { label: 'Cost per success', ...(spent ? costFigure(spent) : NO_SUCCESS) },
    {
      label: 'Retries per success',
      ...(spent ? { value: rounded(spent.retries, 2), detail: 'Calls after a failed one' } : NO_SUCCESS),
    },
  ];
}

export function formatPoints(difference: number): string {
  return difference === 0 ? '0' : `${difference > 0 ? '+' : '−'}${rounded(100 * Math.abs(difference), 1)}`;
}

/** What a comparison leaves out, and where its figures are not like for like. */
export function caveatsOf({ experiment, other, unsharedTasks }: Comparison): string[] {
  const ofSide = ({ name, notice }: Experiment, unshared: number) => [
    ...(unshared > 0 ? [`Left out: ${countOf(unshared, 'task')} that only ${name} finished.`] : []),
    ...(notice ? [`${name}: ${notice}`] : []),
  ];
  const own = experiment.toolAccuracy?.basis;
  const others = other.toolAccuracy?.basis;
  return [
    ...ofSide(experiment, unsharedTasks.experiment),
    ...ofSide(other, unsharedTasks.other),
    ...(own && others && own !== others
      ? ['Only one gives expected tools, so tool-use accuracy is not comparable.']
      : []),
  ];
}
