import { groupBy } from '../../lib/collections.ts';
import type { Highlighter } from '../../lib/query/highlight.ts';

const MOST_PER_TEXT = 200;
/** Elements whose text reads as one, whatever the markup inside: a key with its value, or a paragraph. */
const PHRASES = '[data-phrase], .markdown :is(p, th, td)';

function textNodesIn(root: Element): Node[] {
  const nodes: Node[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) nodes.push(node);
  return nodes;
}

/** The place of the character at `offset` in the joined text of `nodes`. */
function placeOf(nodes: Node[], offset: number): { node: Node; offset: number } | undefined {
  let left = offset;
  for (const node of nodes) {
    const length = node.nodeValue?.length ?? 0;
    if (left < length) return { node, offset: left };
    left -= length;
  }
  return undefined;
}

/** Where a search's words stand in the text under `root`. */
export function rangesIn(root: Element, highlighter: Highlighter): Range[] {
  const texts = groupBy(textNodesIn(root), (node) => node.parentElement?.closest(PHRASES) ?? node);
  return [...texts.values()].flatMap((nodes) =>
    highlighter(nodes.map((node) => node.nodeValue).join(''), MOST_PER_TEXT).flatMap(([start, end]) => {
      const first = placeOf(nodes, start);
      const last = placeOf(nodes, end - 1);
      if (!first || !last) return [];
      const range = new Range();
      range.setStart(first.node, first.offset);
      range.setEnd(last.node, last.offset + 1);
      return range;
    }),
  );
}
