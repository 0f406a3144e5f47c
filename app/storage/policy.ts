import type { Storage } from '../../lib/api/reports.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/units.ts';
import { countOf, formatBytes } from '../_lib/format.ts';

const UNITS = [
  { ms: DAY, suffix: 'd', noun: 'day' },
  { ms: HOUR, suffix: 'h', noun: 'hour' },
  { ms: MINUTE, suffix: 'm', noun: 'minute' },
  { ms: SECOND, suffix: 's', noun: 'second' },
];

/** A duration exactly, in its largest whole unit: as a flag takes it, and in words. */
export function spell(duration: number): { flag: string; words: string } {
  const { ms, suffix, noun } = UNITS.find((unit) => duration >= unit.ms && duration % unit.ms === 0) ?? {
    ms: SECOND,
    suffix: 's',
    noun: 'second',
  };
  return { flag: `${duration / ms}${suffix}`, words: countOf(duration / ms, noun) };
}

interface Rule {
  flag: string;
  /** Null when it is not set. */
  value: string | null;
  text: string;
}

export function rulesOf({
  idle,
  hold,
  sampleRate,
  slowPercentile,
  hot,
  hotFailed,
  retention,
  maxDisk,
}: Storage['policy']): Rule[] {
  const timed = (flag: string, duration: number, text: (words: string) => string): Rule => ({
    flag,
    value: spell(duration).flag,
    text: text(spell(duration).words),
  });
  return [
    timed('--idle', idle, (words) => `A running session is incomplete after ${words} of silence.`),
    timed(
      '--hold',
      hold,
      (words) =>
        `Every session stays whole for ${words}. After that, one with no reason to be kept shrinks to its summary.`,
    ),
    {
      flag: '--sample-rate',
      value: String(sampleRate),
      text: `${Number((sampleRate * 100).toPrecision(10))}% of all sessions are kept at random, as a baseline.`,
    },
    {
      flag: '--slow-percentile',
      value: String(slowPercentile),
      text: `A session at or above its agent's P${slowPercentile} latency is kept as slow.`,
    },
    timed(
      '--hot',
      hot,
      (words) =>
        `Kept sessions move to the archive ${words} after their hold ends. Pinned ones stay. On PostgreSQL this needs --archive-url.`,
    ),
    timed(
      '--hot-failed',
      hotFailed,
      (words) => `Those kept for an error, feedback or a finding move ${words} after it.`,
    ),
    retention === null
      ? { flag: '--retention', value: null, text: 'No session is deleted for its age.' }
      : timed('--retention', retention, (words) => `Sessions are deleted after ${words}, pinned ones aside.`),
    maxDisk === null
      ? { flag: '--max-disk', value: null, text: 'Turnreel puts no limit on disk use. This flag is for SQLite only.' }
      : {
          flag: '--max-disk',
          value: formatBytes(maxDisk).replace(' ', ''),
          text: `At ${formatBytes(maxDisk)}, holds end early, then sessions are archived early, then senders are told to retry.`,
        },
  ];
}
