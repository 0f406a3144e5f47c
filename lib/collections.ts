/** Map.groupBy, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Each defined value once, in order of first use. */
export function distinct<T>(values: Iterable<T | undefined>): T[] {
  return [...new Set(values)].filter((value) => value !== undefined);
}

/** As `items.flatMap(listOf)`, which takes several times as long. A list may be left out. */
export function concatMap<T, U>(items: readonly T[], listOf: (item: T) => readonly U[] | undefined): U[] {
  const all: U[] = [];
  for (const item of items) {
    const list = listOf(item);
    if (list) for (const member of list) all.push(member);
  }
  return all;
}

export function chunked<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

export function sumOf<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

export function recordOf<K extends string, V>(keys: readonly K[], value: (key: K) => V): Record<K, V> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<K, V>;
}

/** How many items at the front of a sorted list meet `holds`, by bisection. */
export function countWhile<T>(sorted: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many items at the front of two lists are the very same. */
export function sharedLength<T>(a: readonly T[], b: readonly T[]): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length++;
  return length;
}

export const sameItems = <T>(a: readonly T[], b: readonly T[]) =>
  a.length === b.length && sharedLength(a, b) === a.length;
