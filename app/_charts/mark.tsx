import Link from 'next/link';
import { createContext, type KeyboardEvent, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { Tooltip } from 'recharts';

/** Where a mark stands in its chart. */
export interface Place {
  column: number;
  series: number;
}

const Focus = createContext<{ focused: Place | null; entry: Place | undefined }>({ focused: null, entry: undefined });

const placeOf = ({ dataset }: SVGElement): Place => ({
  column: Number(dataset.column),
  series: Number(dataset.series),
});
const samePlace = (a: Place | null | undefined, b: Place) => a?.column === b.column && a.series === b.series;

/** Left and right move between the columns that have marks, keeping to one series where they can. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const { target, currentTarget, key } = event;
  if (!(target instanceof SVGElement) || event.altKey || event.metaKey || event.ctrlKey) return;
  const { column, series } = placeOf(target);
  const marks = [...currentTarget.querySelectorAll<SVGElement>('a[data-column]')]
    .map((element) => ({ element, ...placeOf(element) }))
    .sort((a, b) => a.column - b.column || a.series - b.series);
  const across = (near: Place | undefined) =>
    marks.find((mark) => samePlace(near && { column: near.column, series }, mark)) ??
    marks.find((mark) => mark.column === near?.column);
  const moves: Record<string, { element: SVGElement } | undefined> = {
    ArrowLeft: across(marks.findLast((mark) => mark.column < column)),
    ArrowRight: across(marks.find((mark) => mark.column > column)),
    Home: across(marks[0]),
    End: across(marks.at(-1)),
    ArrowUp: marks.find((mark) => mark.column === column && mark.series > series),
    ArrowDown: marks.findLast((mark) => mark.column === column && mark.series < series),
  };
  if (!(key in moves)) return;
  event.preventDefault();
  moves[key]?.element.focus();
}

/** Goes around a chart of `MarkLink`s. The chart is one stop for Tab, at `entry`, and the arrow keys move within it. */
export function Marks({ name, entry, children }: { name: string; entry: Place | undefined; children: ReactNode }) {
  const [focused, setFocused] = useState<Place | null>(null);
  return (
    <fieldset
      aria-label={`${name}. Arrow keys move between marks`}
      onKeyDown={moveFocus}
      onFocus={({ target }) => {
        const byKeyboard = target.matches('a:focus-visible');
        setFocused(byKeyboard && target instanceof SVGElement ? placeOf(target) : null);
      }}
      onBlur={() => setFocused(null)}
      className="size-full min-w-0 [&_:is(svg,g)]:outline-none"
    >
      <Focus value={{ focused, entry }}>{children}</Focus>
    </fieldset>
  );
}

interface MarkLinkProps extends Place {
  /** Null where no query can name the mark's sessions. */
  href: string | null;
  label: string;
  children: ReactNode;
}

/** Makes a link of the shape that recharts draws for a bar or a dot. */
export function MarkLink({ href, label, children, ...place }: MarkLinkProps) {
  const { focused, entry } = use(Focus);
  const link = useRef<HTMLAnchorElement>(null);
  const hasFocus = samePlace(focused, place);
  // New figures make recharts replace its shapes, which would drop the focus.
  useEffect(() => {
    if (hasFocus) link.current?.focus({ preventScroll: true });
  }, [hasFocus]);
  if (href === null) return children;
  return (
    <Link
      ref={link}
      href={href}
      prefetch={false}
      aria-label={label}
      tabIndex={samePlace(focused ?? entry, place) ? 0 : -1}
      data-column={place.column}
      data-series={place.series}
      className="outline-ink outline-offset-0 hover:outline"
    >
      {children}
    </Link>
  );
}

/** A tip for the column under the pointer, or else the one with the focus. */
export function MarkTip({ children }: { children: (column: number) => ReactNode }) {
  const { focused } = use(Focus);
  return (
    <Tooltip
      isAnimationActive={false}
      cursor={false}
      defaultIndex={focused?.column}
      active={focused ? true : undefined}
      position={{ y: 0 }}
      offset={16}
      wrapperStyle={{ zIndex: 25 }}
      content={({ active, activeIndex }) => active && activeIndex != null && children(Number(activeIndex))}
    />
  );
}
