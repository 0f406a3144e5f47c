import { countOf } from '../_lib/format.ts';
import { Kbd } from '../_ui/badge.tsx';
import type { Suggestion } from './completion.ts';

interface SuggestionListProps {
  id: string;
  suggestions: Suggestion[];
  active: Suggestion | undefined;
  onChoose: (suggestion: Suggestion) => void;
}

const reveal = (option: HTMLElement | null) => option?.scrollIntoView({ block: 'nearest' });

/** The focus stays in the field, which names the active option by its id: the list's, then its position. */
export function SuggestionList({ id, suggestions, active, onChoose }: SuggestionListProps) {
  return (
    <div className="absolute top-full mt-1 left-0 z-25 w-full max-w-xl overflow-hidden rounded-lg border bg-surface shadow-lg">
      <div
        id={id}
        role="listbox"
        aria-label="Suggestions"
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
        className="max-h-76 overflow-y-auto p-1"
      >
        {suggestions.map((suggestion, position) => (
          <button
            key={suggestion.term}
            id={`${id}-${position}`}
            ref={suggestion === active ? reveal : undefined}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={suggestion === active}
            onClick={() => onChoose(suggestion)}
            className="touch-target flex h-7 w-full items-center justify-between gap-4 rounded-md px-2 hover:bg-sunken aria-selected:bg-accent-tint"
          >
            <span className="truncate font-mono">{suggestion.label}</span>{' '}
            <span className="shrink-0 text-muted text-xs tabular-nums">
              {suggestion.count === undefined ? suggestion.description : countOf(suggestion.count, 'session')}
            </span>
          </button>
        ))}
      </div>
      <p className="flex items-center gap-1.5 border-t bg-page px-3 py-1.5 text-muted text-xs max-sm:hidden">
        <Kbd>↓</Kbd> choose <Kbd>↵</Kbd> {active ? 'insert' : 'search'}
        <span className="ml-auto">Other words search the content. OR, NOT and brackets work.</span>
      </p>
    </div>
  );
}
