import clsx from 'clsx';
import { Search, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { queryError } from '../../lib/query/parse.ts';
import { hasStatus } from '../_api/client.ts';
import { useKeys } from '../_lib/use-keys.ts';
import { Kbd } from '../_ui/badge.tsx';
import { IconButton } from '../_ui/button.tsx';
import { complete, type Suggestion, slotAt } from './completion.ts';
import type { FilterProps } from './filters.ts';
import { QueryReading } from './query-reading.tsx';
import { EXAMPLE_QUERY } from './reading.ts';
import { SuggestionList } from './suggestion-list.tsx';
import { useSuggestions } from './use-suggestions.ts';

interface QueryBarProps extends FilterProps {
  /** The error of the request that used the query. A refusal is shown under the field. */
  error?: Error | null;
  /** Tells it from another query bar on the page. */
  label?: string;
  /** Controls that stand beside the field. */
  children?: ReactNode;
}

/** The active suggestion is held by its term, because counts that arrive may reorder the list. */
interface Popup {
  open: boolean;
  activeTerm?: string;
}

export function QueryBar({ q, onChange, error: requestError, label, children }: QueryBarProps) {
  const input = useRef<HTMLInputElement>(null);
  const listId = useId();
  const readingId = useId();
  const [edit, setEdit] = useState({ of: q, text: q, error: null as string | null });
  const [caret, setCaret] = useState(0);
  const [popup, setPopup] = useState<Popup>({ open: false });
  if (edit.of !== q) setEdit({ of: q, text: edit.text.trim() === q ? edit.text : q, error: null });
  const { text } = edit;
  const error = edit.error ?? (text.trim() === q.trim() && hasStatus(requestError, 400) ? requestError.message : null);

  const slot = slotAt(text, caret);
  const suggestions = useSuggestions(text, slot, popup.open);
  const position = suggestions.findIndex(({ term }) => term === popup.activeTerm);
  const active = suggestions[position];
  const expanded = suggestions.length > 0;
  useKeys({ '/': () => input.current?.focus() });

  const apply = (typed: string) => {
    const mistake = queryError(typed);
    setEdit({ of: q, text: typed, error: mistake });
    setPopup({ open: false });
    if (!mistake) onChange(typed.trim());
  };

  const choose = (suggestion: Suggestion) => {
    const next = complete(text, slot, suggestion);
    flushSync(() => {
      setEdit({ of: q, text: next.text, error: null });
      setCaret(next.caret);
      setPopup({ open: !suggestion.whole });
    });
    input.current?.setSelectionRange(next.caret, next.caret);
    if (suggestion.whole && !queryError(next.text)) onChange(next.text.trim());
  };

  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    const { key } = event;
    if (event.nativeEvent.isComposing) return;
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      event.preventDefault();
      const next = key === 'ArrowDown' ? (position + 1) % suggestions.length : Math.max(position, 0) - 1;
      setPopup({ open: true, activeTerm: suggestions.at(next)?.term });
    } else if (active && (key === 'Enter' || (key === 'Tab' && !event.shiftKey))) {
      event.preventDefault();
      choose(active);
    } else if (key === 'Escape') {
      if (expanded) setPopup({ open: false });
      else event.currentTarget.blur();
    }
  };

  return (
    <div className="flex flex-wrap items-start gap-x-2 gap-y-1">
      <search aria-label={label} className="relative min-w-0 flex-1 max-lg:basis-full">
        <form
          className="relative flex items-center"
          onSubmit={(event) => {
            event.preventDefault();
            apply(text);
          }}
        >
          <Search size={14} className="pointer-events-none absolute left-2.5 text-muted" />
          <input
            ref={input}
            value={text}
            onChange={({ target }) => {
              setEdit({ of: q, text: target.value, error: null });
              setCaret(target.selectionStart ?? 0);
              setPopup({ open: true });
            }}
            onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart ?? 0)}
            onFocus={() => setPopup({ open: text === '' })}
            onClick={() => setPopup({ open: error === null })}
            onBlur={() => setPopup({ open: false })}
            onKeyDown={onKeyDown}
            role="combobox"
            aria-label={label ?? 'Search sessions'}
            aria-autocomplete="list"
            aria-expanded={expanded}
            aria-controls={expanded ? listId : undefined}
            aria-activedescendant={active && `${listId}-${position}`}
            aria-invalid={error !== null}
            aria-describedby={readingId}
            placeholder={`Search, or filter: ${EXAMPLE_QUERY}`}
            autoCapitalize="off"
            autoComplete="off"
            spellCheck={false}
            enterKeyHint="search"
            className={clsx(
              'field w-full text-ellipsis px-8 font-mono placeholder:font-sans',
              error && 'border-bad outline-bad',
            )}
          />
          <span className="absolute right-0.5 flex w-7 justify-center">
            {text ? (
              <IconButton icon={X} label="Clear the query" onClick={() => apply('')} />
            ) : (
              <span className="max-sm:hidden">
                <Kbd>/</Kbd>
              </span>
            )}
          </span>
        </form>
        <QueryReading id={readingId} text={text} error={error} onChoose={apply} />
        {expanded && <SuggestionList id={listId} suggestions={suggestions} active={active} onChoose={choose} />}
      </search>
      {children}
    </div>
  );
}
