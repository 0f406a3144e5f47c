import type { ReactNode } from 'react';

interface SegmentedProps<Value> {
  label: string;
  options: { value: Value; label: ReactNode }[];
  chosen: Value;
  onChoose: (value: Value) => void;
}

/** A choice of one among a few, all in view. */
export function Segmented<Value extends string | boolean>({ label, options, chosen, onChoose }: SegmentedProps<Value>) {
  return (
    <fieldset
      aria-label={label}
      className="flex h-8 touch:h-auto shrink-0 gap-0.5 rounded-md border border-line-strong bg-surface p-0.5"
    >
      {options.map((option) => (
        <button
          key={String(option.value)}
          type="button"
          aria-pressed={option.value === chosen}
          onClick={() => onChoose(option.value)}
          className="touch-target flex items-center justify-center gap-1.5 whitespace-nowrap rounded px-2 font-medium text-muted hover:text-ink aria-pressed:bg-accent-tint aria-pressed:text-accent"
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
