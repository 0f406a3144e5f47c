import { useVirtualizer, type Virtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { type ReactNode, useRef } from 'react';

/** `margin` is the room left above and below a row that is scrolled to. */
export function useVirtualRows(count: number, heightGuess: number, overscan: number, margin = 0) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => heightGuess,
    overscan,
    scrollPaddingStart: margin,
    scrollPaddingEnd: margin,
    useFlushSync: false,
  });
  return { scroller, list };
}

interface VirtualRowsProps<Row> {
  list: Virtualizer<HTMLDivElement, Element>;
  rows: readonly Row[];
  lastRowClassName?: string;
  children: (row: Row) => ReactNode;
}

/** Places and measures the rows that are near the visible part of a list. */
export function VirtualRows<Row>({ list, rows, lastRowClassName, children }: VirtualRowsProps<Row>) {
  return (
    <ol className="relative" style={{ height: list.getTotalSize() }}>
      {list.getVirtualItems().map(({ index, key, start }) => {
        const row = rows[index];
        return (
          <li
            key={key}
            data-index={index}
            ref={list.measureElement}
            className={clsx('absolute w-full', index === rows.length - 1 && lastRowClassName)}
            style={{ top: start }}
          >
            {row && children(row)}
          </li>
        );
      })}
    </ol>
  );
}
