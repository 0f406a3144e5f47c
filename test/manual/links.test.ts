import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { nodesIn, PAGES, ROOT, textOf } from './pages.ts';

/** As GitHub names them. */
const anchorsIn = (page) =>
  nodesIn(page, 'heading').map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksIn = (page) =>
  nodesIn(page, 'link', 'image')
    .filter(({ url }) => !/^https?:/.test(url))
    .map(({ url }) => url.split('#'))
    .map(([path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }));

/** The recipes name files that the reader is to write. */
const MADE_UP = /acme|empty-result|bookmarks/;

test.each(PAGES)('every link and source path in %s leads somewhere', (page) => {
  const leadsNowhere = ({ file, anchor }) =>
    !existsSync(join(ROOT, file)) || (anchor && !anchorsIn(file).includes(anchor));
  const paths = nodesIn(page, 'inlineCode')
    .map(({ value }) => ({ file: value }))
    .filter(
      ({ file }) => /^(lib|db|ingest|server|app|test|scripts|bench|docs)\/[\w./-]*$/.test(file) && !MADE_UP.test(file),
    );
  expect([...linksIn(page), ...paths].filter(leadsNowhere)).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksIn('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});
