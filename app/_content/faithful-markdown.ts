import type { List, Nodes, Root, RootContent } from 'mdast';
import type {} from 'remark-parse';
import type { Processor } from 'unified';

/*
 * Markdown takes characters away, and a reply is often not meant as Markdown: `2*3*4`, `__init__.py`, `> 5 items`.
 * So only markup that can hardly be anything else is rendered, and the rest stays as it was written.
 */

/** Constructs that always drop or replace characters which may be meant. */
const NEVER_READ = [
  ...['characterEscape', 'characterReference', 'hardBreakEscape', 'htmlFlow', 'htmlText'],
  ...['definition', 'gfmFootnoteDefinition', 'setextUnderline'],
];

const CJK = '\\u2e80-\\u9fff\\uac00-\\ud7af\\uff00-\\uffef';
const BEFORE_MARKUP = new RegExp(`(?:^|[\\s(["'“‘—–|${CJK}])\\**$`);
const AFTER_MARKUP = new RegExp(`^\\**(?:$|[\\s)\\]"'”’—–|,:;!?${CJK}]|[.-](?!\\w))`);
/** Asterisks, or two tildes, around something that is no file pattern. */
const EMPHASIS = /^(?:\*+|~~)(?![./\\,])[\s\S]*[^/\\](?:\*|~~)$/;
const LINKABLE = /^(https?:\/\/|mailto:)/i;

export const isLinkable = (address: string) => LINKABLE.test(address);

const startOf = (node: Nodes) => node.position?.start.offset ?? 0;
const endOf = (node: Nodes) => node.position?.end.offset ?? 0;

function isMeantAsMarkup(node: RootContent, source: string): boolean {
  const written = source.slice(startOf(node), endOf(node));
  switch (node.type) {
    case 'emphasis':
    case 'strong':
    case 'delete':
      return (
        EMPHASIS.test(written) &&
        BEFORE_MARKUP.test(source.slice(Math.max(0, startOf(node) - 4), startOf(node))) &&
        AFTER_MARKUP.test(source.slice(endOf(node), endOf(node) + 5))
      );
    case 'link':
    case 'image':
      return !node.position || isLinkable(node.url);
    case 'heading':
      return node.children.length > 0 && !/^# +[\p{Ll}\d]|#$/u.test(written);
    case 'blockquote':
      return /^>\s+[\p{L}"“*`[]/u.test(written);
    case 'thematicBreak':
      return /^-+$/.test(written);
    case 'code':
      return !node.meta && node.value !== '';
    case 'list':
      return node.children.every((item) => item.children.length > 0);
    case 'table':
      // Cells beyond the heading's would be dropped.
      return node.children.every((row) => row.children.length <= (node.align?.length ?? 0));
    case 'paragraph':
      // Indented lines, as in code without a fence, would lose their indent.
      return node.position?.start.column !== 1 || !/\n[ \t]+\S/.test(written);
    default:
      return true;
  }
}

/** Each item keeps its own number or sign, where Markdown would count on from the first, and draw bullets. */
function keepMarkers(list: List, source: string): void {
  // The items of a spread list hold paragraphs, which keep their line breaks.
  list.spread = true;
  for (const item of list.children) {
    const marker = /\d+[.)]|[-+*]/.exec(source.slice(startOf(item), endOf(item)))?.[0] ?? '*';
    if (marker !== '*') item.data = { hProperties: { style: `list-style-type: "${marker} "` } };
  }
}

const INLINE = new Set(['emphasis', 'strong', 'delete', 'link', 'image']);

function asWritten(node: RootContent, source: string): RootContent {
  const text = { type: 'text', value: source.slice(startOf(node), endOf(node)) } as const;
  // Text that goes the usual way to HTML has its lines trimmed.
  return INLINE.has(node.type) ? text : { type: 'paragraph', children: [], data: { hChildren: [text] } };
}

function revise(node: Nodes, source: string): void {
  if (!('children' in node)) return;
  if (node.type === 'list') keepMarkers(node, source);
  const children: RootContent[] = node.children;
  for (const [i, child] of children.entries()) {
    if (isMeantAsMarkup(child, source)) revise(child, source);
    else children[i] = asWritten(child, source);
  }
}

/** A remark plugin. */
export function faithfulMarkdown(this: Processor) {
  const data = this.data();
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { disable: { null: NEVER_READ } }];
  return (tree: Root, file: { value: unknown }) => revise(tree, String(file.value));
}
