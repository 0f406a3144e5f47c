import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { useEffect } from 'react';

/** Also covers the height of the controls above the list, which the virtualiser is not told about. */
const OVERSCAN = 16;
const ROWS_AHEAD = 20;

/** The rows of one height that are near the window, and the room taken by those above and below. */
export function useWindowRows<Row>(rows: Row[], height: number, onNearEnd: () => void) {
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => height,
    overscan: OVERSCAN,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const end = first + items.length;
  const nearEnd = end >= rows.length - ROWS_AHEAD;
  useEffect(() => {
    if (nearEnd) onNearEnd();
  }, [nearEnd, onNearEnd]);
  return { visible: rows.slice(first, end), above: first * height, below: (rows.length - end) * height };
}
