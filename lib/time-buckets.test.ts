import { expect, test } from 'vitest';
import { bucketEdges, isTimeZone } from './time-buckets.ts';
import { DAY, HOUR } from './units.ts';

test.each([
  ['UTC', '2026-01-05T12:00Z', DAY, ['2026-01-05T00:00Z', '2026-01-06T00:00Z']],
  ['Asia/Kolkata', '2026-01-05T19:00Z', DAY, ['2026-01-05T18:30Z', '2026-01-06T18:30Z']],
  ['Asia/Kolkata', '2026-01-05T19:00Z', HOUR, ['2026-01-05T19:00Z', '2026-01-05T20:00Z']],
  ['America/New_York', '2026-01-05T03:00Z', 6 * HOUR, ['2026-01-04T23:00Z', '2026-01-05T05:00Z']],
  ['America/New_York', '2026-03-08T12:00Z', DAY, ['2026-03-08T05:00Z', '2026-03-09T04:00Z']],
  ['America/New_York', '2026-11-01T12:00Z', DAY, ['2026-11-01T04:00Z', '2026-11-02T05:00Z']],
  // Its clocks skipped this midnight.
  ['America/Santiago', '2023-09-03T12:00Z', DAY, ['2023-09-03T04:00Z', '2023-09-04T03:00Z']],
])('in %s, the bucket of %s (%d ms) keeps to the local clock', (zone, time, bucketMs, edges) => {
  expect(bucketEdges(Date.parse(time), Date.parse(time), bucketMs, zone)).toEqual(edges.map(Date.parse));
});

test('a time on an edge opens a bucket', () => {
  expect(bucketEdges(0, DAY, DAY)).toEqual([0, DAY, 2 * DAY]);
});

test('only real zones are accepted', () => {
  expect(['Europe/Paris', 'Mars/Olympus', ''].map(isTimeZone)).toEqual([true, false, false]);
});
