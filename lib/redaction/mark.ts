import type { Json } from '../json/values.ts';

export const markOf = (label: string) => `[redacted ${label}]`;
export const SECRET_MARK = markOf('secret');

/** Two values that hold a mark may have differed before they were redacted, so nothing follows from their being equal. */
export function holdsMark(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.includes('[redacted ');
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, item]) => holdsMark(key) || holdsMark(item));
}
