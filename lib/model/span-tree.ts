import { compareText } from '../text.ts';
import type { Step } from './step.ts';

export interface TreeNode<T> {
  item: T;
  parent?: TreeNode<T>;
  children: TreeNode<T>[];
}

export type Linked = Pick<Step, 'id' | 'parentId' | 'start' | 'end'>;

export function byStart(a: Linked, b: Linked): number {
  return (a.start ?? 0) - (b.start ?? 0) || (a.end ?? 0) - (b.end ?? 0) || compareText(a.id, b.id);
}

/**
 * Links items to their parents and lists them depth first, siblings by start. An item whose parent is missing
 * becomes a root, and a cycle is cut. Nothing here recurses: chains can be thousands deep.
 */
export function depthFirst<T extends Linked>(items: readonly T[]): TreeNode<T>[] {
  const nodes = items.toSorted(byStart).map((item): TreeNode<T> => ({ item, parent: undefined, children: [] }));
  const byId = new Map<string, TreeNode<T>>();
  for (const node of nodes) byId.set(node.item.id, node);
  for (const node of nodes) {
    node.parent = node.item.parentId === undefined ? undefined : byId.get(node.item.parentId);
    node.parent?.children.push(node);
  }
  const visited = new Set<TreeNode<T>>();
  const visit = (root: TreeNode<T>) => {
    for (const stack = [root]; stack.length > 0; ) {
      const node = stack.pop() as TreeNode<T>;
      visited.add(node);
      if (node.children.length > 0) for (const child of node.children.toReversed()) stack.push(child);
    }
  };
  for (const node of nodes) if (!node.parent) visit(node);
  for (const node of nodes) if (!visited.has(node)) visit(cutCycleAbove(node));
  return [...visited];
}

function cutCycleAbove<T>(start: TreeNode<T>): TreeNode<T> {
  const seen = new Set<TreeNode<T>>();
  let node = start;
  while (node.parent && !seen.has(node)) {
    seen.add(node);
    node = node.parent;
  }
  if (node.parent) node.parent.children = node.parent.children.filter((child) => child !== node);
  node.parent = undefined;
  return node;
}
