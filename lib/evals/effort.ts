import { groupBy, sumOf } from '../collections.ts';
import type { Traits } from '../traits.ts';
import type { Experiment } from './api.ts';

const expectedTools = ({ metadata }: Traits) => metadata.expected_tools ?? [];

const soundCalls = ({ calls }: Traits) => calls.filter(({ error }) => error === null);

/** A tool that is expected twice must be called twice. */
function expectedCallsMade(trial: Traits): number {
  const made = groupBy(soundCalls(trial), ({ name }) => name);
  const expected = groupBy(expectedTools(trial), (name) => name);
  return sumOf(expected, ([name, { length }]) => Math.min(length, made.get(name)?.length ?? 0));
}

export function toolAccuracy(trials: Traits[]): Experiment['toolAccuracy'] {
  const specified = trials.filter((trial) => expectedTools(trial).length > 0);
  const counts =
    specified.length > 0
      ? {
          basis: 'expected_tools' as const,
          right: sumOf(specified, expectedCallsMade),
          of: sumOf(specified, (trial) => expectedTools(trial).length),
          trials: specified.length,
        }
      : {
          basis: 'calls_not_failed' as const,
          right: sumOf(trials, (trial) => soundCalls(trial).length),
          of: sumOf(trials, ({ calls }) => calls.length),
          trials: trials.length,
        };
  return counts.of > 0 ? { ...counts, value: counts.right / counts.of } : null;
}

/** Each failed call is retried at most once, by the next turn that calls the same tool. */
function retriesOf({ calls }: Traits): number {
  const failuresOf = new Map<string, number>();
  let retries = 0;
  for (const ofTurn of groupBy(calls, ({ turn }) => turn).values()) {
    for (const [name, own] of groupBy(ofTurn, (call) => call.name)) {
      retries += Math.min(own.length, failuresOf.get(name) ?? 0);
      failuresOf.set(name, own.filter(({ error }) => error !== null).length);
    }
  }
  return retries;
}

/** Failed trials are paid for too, so their spending is shared among the successes. */
export function perSuccess(trials: Traits[], passed: number): Experiment['perSuccess'] {
  if (passed === 0) return null;
  const share = (amount: (trial: Traits) => number) => sumOf(trials, amount) / passed;
  const priced = trials.some(({ costUsd }) => costUsd !== null);
  return {
    turns: share(({ turnCount }) => turnCount),
    tokens: share(({ tokens }) => tokens.input + tokens.output) || null,
    tokensPartial: trials.some(({ tokensPartial, tokens }) => tokensPartial || tokens.input + tokens.output === 0),
    costUsd: priced ? share(({ costUsd }) => costUsd ?? 0) : null,
    costPartial: priced && trials.some(({ costUsd, costPartial }) => costPartial || costUsd === null),
    retries: share(retriesOf),
  };
}
