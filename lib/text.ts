/** The first `length` UTF-16 units, without splitting a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** One short line, for a message or a preview. */
export function excerpt(text: string, length: number): string {
  const line = clip(text, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length ? `${clip(line, length - 1)}…` : line;
}

/** A copy that does not keep alive the larger string it was sliced from. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

const MIN_BLOCK_SIZE = 32;

export function commonPrefixLength(a: string, b: string): number {
  const limit = Math.min(a.length, b.length);
  if (a.slice(0, MIN_BLOCK_SIZE) !== b.slice(0, MIN_BLOCK_SIZE)) return matchingFrom(a, b, 0);
  // A text that grew differs from what it was only at the very end.
  const nearEnd = Math.max(0, limit - MIN_BLOCK_SIZE);
  if (a.slice(0, nearEnd) === b.slice(0, nearEnd)) return matchingFrom(a, b, nearEnd);
  // Comparing slices runs at memcmp speed; a loop over characters is many times slower.
  let length = 0;
  for (let size = MIN_BLOCK_SIZE; size >= MIN_BLOCK_SIZE; ) {
    const matches = a.slice(length, length + size) === b.slice(length, length + size);
    if (matches) length += size;
    size = matches ? size * 2 : size / 4;
  }
  return matchingFrom(a, b, length);
}

function matchingFrom(a: string, b: string, start: number): number {
  const limit = Math.min(a.length, b.length);
  let length = start;
  while (length < limit && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length;
}

/** FNV-1a. It tells a few texts apart, and is no secure hash. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
