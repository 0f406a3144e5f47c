import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, type Page } from '@playwright/test';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** Runs in the page. */
async function seriousViolations() {
  const isSerious = ({ impact }) => impact === 'serious' || impact === 'critical';
  const lesser = axe._audit.rules.filter((rule) => rule.impact && !isSerious(rule));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));

  // Contrast takes most of axe's time, and rows repeat: of the texts that are styled alike, it measures two.
  const looks = new Map();
  const lookOf = (element) => {
    if (!element) return '';
    if (!looks.has(element)) {
      const { color, backgroundColor, opacity, fontSize, fontWeight } = getComputedStyle(element);
      const own = [element.tagName, color, backgroundColor, opacity, fontSize, fontWeight];
      looks.set(element, `${lookOf(element.parentElement)} ${own}`);
    }
    return looks.get(element);
  };
  const contrast = axe._audit.rules.find(({ id }) => id === 'color-contrast');
  const hasText = contrast.matches;
  const measured = new Map();
  contrast.matches = (element, ...rest) => {
    const count = measured.get(lookOf(element)) ?? 0;
    if (count === 2 || !hasText(element, ...rest)) return false;
    measured.set(lookOf(element), count + 1);
    return true;
  };
  const { violations } = await axe.run({ rules, resultTypes: ['violations'], selectors: false, preload: false });
  contrast.matches = hasText;
  return violations.filter(isSerious).flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}

export async function expectAccessible(page: Page) {
  // The markup is the same on either store, and the run on SQLite checks it.
  if (process.env.TURNREEL_TEST_POSTGRES) return;
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(AXE);
  expect(await page.evaluate(seriousViolations)).toEqual([]);
}
