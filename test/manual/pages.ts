import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const inDocs = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
export const PAGES = ['README.md', 'CHANGELOG.md', ...inDocs.map((name) => join('docs', name))];

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

/** A page's Markdown nodes of these types, in order. */
export function nodesIn(page, ...types) {
  const tree = unified()
    .use(remarkParse)
    .use(remarkGfm)
    .parse(readFileSync(join(ROOT, page), 'utf8'));
  return descendants(tree).filter(({ type }) => types.includes(type));
}

export const textOf = (node) =>
  descendants(node)
    .map(({ value = '' }) => value)
    .join('');
