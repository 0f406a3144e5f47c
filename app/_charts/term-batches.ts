// Within the limits of a query, with room left for a time range and for the reader to add to it.
const MAX_TERMS = 150;
const MAX_LENGTH = 3500;

/** Splits items, in order, into batches whose terms fit in one query when joined by OR. */
export function termBatches<T>(items: T[], termOf: (item: T) => string): T[][] {
  const batches: T[][] = [];
  let length = 0;
  for (const item of items) {
    const own = `${termOf(item)} OR `.length;
    const batch = batches.at(-1);
    if (batch && batch.length < MAX_TERMS && length + own <= MAX_LENGTH) {
      batch.push(item);
      length += own;
    } else {
      batches.push([item]);
      length = own;
    }
  }
  return batches;
}
