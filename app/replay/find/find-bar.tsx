import { ChevronDown, ChevronUp, Search, X } from 'lucide-react';
import { type KeyboardEvent, type RefObject, useRef } from 'react';
import { flushSync } from 'react-dom';
import { formatCount } from '../../_lib/format.ts';
import { useKeys } from '../../_lib/use-keys.ts';
import { IconButton } from '../../_ui/button.tsx';
import type { Finder } from './use-finder.ts';

/** The most matches that the server lists. */
const MOST_MATCHES = 500;
const LONGEST_TEXT = 200;

function describe({ matches, current, error, highlighter }: Finder): string {
  if (!highlighter) return '';
  if (!matches) return error?.message ?? 'Searching…';
  if (matches.length === 0) return 'No match';
  const count = formatCount(matches.length) + (matches.length >= MOST_MATCHES ? '+' : '');
  if (current) return `${matches.indexOf(current) + 1} of ${count} · ${current.layer}`;
  return `${count} ${matches.length === 1 ? 'match' : 'matches'}`;
}

/** The keys of the search, and a way to open it with the focus in its field. */
export function useFindField(finder: Finder) {
  const field = useRef<HTMLInputElement>(null);
  const focus = () => {
    flushSync(() => finder.setOpen(true));
    field.current?.focus();
    field.current?.select();
  };
  useKeys({ '/': focus, '.': () => finder.step(1), ',': () => finder.step(-1) });
  return { field, focus };
}

export function FindBar({ finder, field }: { finder: Finder; field: RefObject<HTMLInputElement | null> }) {
  const { text, setText, carried, matches, current, step, setOpen } = finder;
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
    // Leaving the field gives the keys back to the page, and keeps the matches marked.
    if (event.key === 'Escape') text || carried ? event.currentTarget.blur() : setOpen(false);
  };
  const none = !matches?.length;
  return (
    <search className="shrink-0 border-b">
      <div className="flex min-h-9 items-center pr-2 pl-4 sm:gap-1">
        <Search size={14} className="shrink-0 text-muted" />
        <input
          ref={field}
          aria-label="Find in this session"
          placeholder={carried ? `From the list: ${carried}` : 'Find in this session'}
          value={text}
          maxLength={LONGEST_TEXT}
          spellCheck={false}
          enterKeyHint="search"
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          className="h-7 touch:h-11 w-0 min-w-20 flex-1 rounded-md px-1.5 placeholder:text-muted"
        />
        <span role="status" className="truncate px-1 text-muted text-xs tabular-nums">
          {describe(finder)}
        </span>
        <IconButton icon={ChevronUp} label="Previous match" shortcut="," disabled={none} onClick={() => step(-1)} />
        <IconButton icon={ChevronDown} label="Next match" shortcut="." disabled={none} onClick={() => step(1)} />
        <IconButton icon={X} label="Close the search" onClick={() => setOpen(false)} />
      </div>
      {current?.turn === null && (
        <p data-searched className="truncate px-4 pb-2 text-muted text-xs">
          In no turn: {current.before + current.text + current.after}
        </p>
      )}
    </search>
  );
}
