import { countWhile, groupBy } from '../collections.ts';

function isSubsequence<T>(part: readonly T[], whole: readonly T[]): boolean {
  let found = 0;
  for (const item of whole) if (item === part[found]) found++;
  return found >= part.length;
}

interface Link {
  position: number;
  oldPosition: number;
  earlier?: Link;
}

/** The fewest positions in `now` whose move explains its order. `added` has the positions of what `old` lacks. */
export function movedIn<T>(old: readonly T[], now: readonly T[], added: readonly number[]): number[] {
  const isAdded = new Set(added);
  const kept = [...now.entries()].filter(([position]) => !isAdded.has(position));
  const keptItems = kept.map(([, item]) => item);
  if (isSubsequence(keptItems, old)) return [];
  const oldPlaces = groupBy([...old.entries()].reverse(), ([, item]) => item);
  // What did not move is the longest chain whose old positions rise. `ends[n]` ends the best chain of n + 1 links.
  const ends: Link[] = [];
  for (const [position, item] of kept) {
    const oldPosition = oldPlaces.get(item)?.pop()?.[0] ?? 0;
    const length = countWhile(ends, (end) => end.oldPosition < oldPosition);
    ends[length] = { position, oldPosition, earlier: ends[length - 1] };
  }
  const stayed = new Set<number>();
  for (let link = ends.at(-1); link; link = link.earlier) stayed.add(link.position);
  return kept.map(([position]) => position).filter((position) => !stayed.has(position));
}
