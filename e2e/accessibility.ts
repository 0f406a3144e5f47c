import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. Rules of lesser impact are left out beforehand, as they are among the slowest. */
async function seriousViolations() {
  const isSerious = ({ impact }) => impact === 'serious' || impact === 'critical';
  const lesser = axe._audit.rules.filter((rule) => rule.impact && !isSerious(rule));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run({ rules, resultTypes: ['violations'], selectors: false, preload: false });
  return violations.filter(isSerious).flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}

export async function expectAccessible(page: Page) {
  // The markup is the same on either store, and the run on SQLite checks it.
  if (process.env.TURNREEL_TEST_POSTGRES) return;
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(AXE);
  expect(await page.evaluate(seriousViolations)).toEqual([]);
}
