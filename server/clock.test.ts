import { expect, test } from 'vitest';
import { StoreClock } from './clock.ts';

test("it follows the store's time, and takes a slow reply for no difference", async () => {
  let local = 1000;
  let ahead = 0;
  let delay = 5000;
  const store = {
    async clock() {
      local += delay;
      return local + ahead;
    },
  };
  const clock = new StoreClock(store, () => local);
  await clock.adjust();
  expect(clock.now()).toBe(local);
  delay = 0;
  for (ahead of [60_000, -300]) {
    await clock.adjust();
    local += 7;
    expect(clock.now()).toBe(local + ahead);
  }
});
