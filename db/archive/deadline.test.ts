import { expect, test } from 'vitest';
import { MINUTE } from '../../lib/units.ts';
import { withDeadline } from './deadline.ts';

test('an archive that hangs is given up, left alone for a while, and then asked again', async () => {
  let time = 1;
  let asked = 0;
  const read = () => (asked++ === 0 ? new Promise(() => {}) : Promise.resolve('bytes'));
  const archive = withDeadline({ read }, () => time, 1);
  for (const _ of [1, 2]) await expect(archive.read('a', 0, 1)).rejects.toThrow(/does not answer/);
  expect(asked).toBe(1);
  time += MINUTE;
  expect(await archive.read('a', 0, 1)).toBe('bytes');
});
