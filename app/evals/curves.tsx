import { useQueries } from '@tanstack/react-query';
import type { Experiment } from '../../lib/evals/api.ts';
import { type CurvePoint, curvePoints, whyCurvesEnd } from '../../lib/evals/curves.ts';
import { ChartPanel } from '../_charts/chart-panel.tsx';
import { type ChartData, colourAt, type Series } from '../_charts/series.ts';
import { countOf, formatPercent } from '../_lib/format.ts';
import { tasksHref } from './trial-links.ts';
import { experimentQuery } from './view.ts';

const CURVES = [
  { measure: 'passAtK', label: 'pass@k (dotted)', dashed: true },
  { measure: 'passHatK', label: 'pass^k', dashed: false },
] as const;

function curvesOf(names: string[], wholes: (Experiment | undefined)[], points: CurvePoint[]): ChartData {
  const series = names.flatMap((name, side) => {
    const whole = wholes[side];
    const hrefs = points.map(({ taskIds }) => (whole ? tasksHref(whole, taskIds) : null));
    return CURVES.flatMap(({ measure, label, dashed }): Series | [] => {
      const marks = points.map(({ chances }, n) => ({ value: chances[side]?.[measure] ?? 0, href: hrefs[n] ?? null }));
      const total = marks.at(-1);
      const fullLabel = names.length > 1 ? `${label} ${name}` : label;
      return total ? { key: `${side} ${measure}`, label: fullLabel, colour: colourAt(side), dashed, marks, total } : [];
    });
  });
  const uneven = points.at(-1)?.taskIds !== points[0]?.taskIds;
  const columns = points.map(({ k, taskIds }) => {
    const tick = `k = ${k}`;
    return { key: tick, tick, label: uneven ? `${tick}, ${countOf(taskIds.length, 'task')}` : tick };
  });
  return { kind: 'lines', columns, series, format: formatPercent };
}

export function Curves({ experiments }: { experiments: Experiment[] }) {
  const names = experiments.map(({ name }) => name);
  // A comparison holds only the shared tasks, and a link must know which others to leave out.
  const wholes = useQueries({ queries: names.map(experimentQuery) }).map(({ data }) => data);
  const grids = experiments.map(({ grid }) => grid);
  const points = curvePoints(grids);
  const last = points.at(-1);
  const goesOn = last && last.taskIds !== points[0]?.taskIds;
  const beyond = `Beyond that, each point counts the tasks that have k trials: ${last?.taskIds.length} at k = ${last?.k}.`;
  const why = whyCurvesEnd(grids);
  return (
    <ChartPanel
      id="curves"
      title="pass@k and pass^k"
      hint={`The chance that any of k trials passes, and that all do.${last ? ` The legend gives k = ${last.k}.` : ''}`}
      note={why && `${why} ${goesOn ? beyond : 'Run more trials to see further.'}`}
      axis="Trials"
      data={curvesOf(names, wholes, points)}
      empty="No trial has finished yet."
    />
  );
}
