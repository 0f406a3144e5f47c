import { expect, test } from 'vitest';
import { reportExperiment } from './experiment.ts';
import { experimentText, listText } from './text.ts';

test('a listed cost that lacks some calls says so', () => {
  const experiment = { name: 'e', sessions: 1, succeeded: 1, running: 0, costUsd: 2, costPartial: true };
  expect(listText({ experiments: [experiment] })).toContain('≥ $2.00');
});

test('a curve that one task cuts short names that task', () => {
  const common = { outcome: 'failure', startedAt: '', models: [], calls: [], metadata: {}, trial: null };
  const trials = ['old', 'old', 'new'].map((taskId, i) => ({ ...common, id: `s${i}`, taskId }));
  expect(experimentText(reportExperiment('e', trials))).toContain('Task new has');
});
