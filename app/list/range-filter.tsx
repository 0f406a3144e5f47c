import clsx from 'clsx';
import { Check, ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useState } from 'react';
import { recordOf } from '../../lib/collections.ts';
import { queryError } from '../../lib/query/parse.ts';
import {
  boundOn,
  boundsOf,
  comparisonOn,
  type FilterProps,
  type Range,
  SIDES,
  type Side,
  withBounds,
  withRange,
} from '../_query/filters.ts';
import { Button } from '../_ui/button.tsx';
import { describeRange, presetOf, type RangeKind } from './ranges.ts';

type RangeProps = FilterProps & { kind: RangeKind };

function RangeForm({ kind, q, onChange }: RangeProps) {
  const bounds = boundsOf(q, kind.field);
  const [initial] = useState(() =>
    recordOf(SIDES, (side) => {
      const bound = boundOn(side, bounds);
      return bound ? kind.toInput(bound, side, Date.now()) : '';
    }),
  );
  const [texts, setTexts] = useState(initial);
  const [error, setError] = useState<string | null>(null);
  const edit = (side: Side, text: string) => {
    setTexts({ ...texts, [side]: text });
    setError(null);
  };
  return (
    <form
      className="flex flex-col gap-2 border-t p-3"
      onSubmit={(event) => {
        event.preventDefault();
        // An input cannot show every bound exactly, so one that was not edited is not read back.
        const edits: Partial<Range> = {};
        for (const side of SIDES) if (texts[side] !== initial[side]) edits[side] = kind.fromInput(texts[side].trim());
        const next = withBounds(q, kind.field, edits);
        const mistake = queryError(next);
        setError(mistake);
        if (!mistake) onChange(next);
      }}
    >
      {SIDES.map((side) => (
        <label key={side} className="relative flex items-center gap-2">
          <span className="w-13 shrink-0 text-muted">{kind.signs[comparisonOn(side, bounds)]}</span>
          <input
            type={kind.inputType}
            value={texts[side]}
            placeholder={kind.examples?.[side]}
            onChange={(event) => edit(side, event.target.value)}
            className={clsx('field min-w-0 flex-1', kind.unit && 'pr-18')}
          />
          {/^[\d.]*$/.test(texts[side].trim()) && (
            <span className="pointer-events-none absolute right-2.5 text-muted">{kind.unit}</span>
          )}
        </label>
      ))}
      {error && (
        <p role="alert" className="text-bad text-xs">
          {error}
        </p>
      )}
      <div className="flex justify-end gap-2">
        <Button variant="quiet" onClick={() => onChange(withRange(q, kind.field, { from: '', to: '' }))}>
          Clear
        </Button>
        <Button variant="primary" type="submit">
          Apply
        </Button>
      </div>
    </form>
  );
}

export function RangeFilter({ kind, q, onChange }: RangeProps) {
  const [open, setOpen] = useState(false);
  const bounds = boundsOf(q, kind.field);
  const description = describeRange(kind, bounds);
  const apply = (next: string) => {
    if (next !== q) onChange(next);
    setOpen(false);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger
        disabled={queryError(q) !== null}
        className={clsx(
          'touch-target flex h-8 max-w-full items-center gap-1.5 whitespace-nowrap rounded-md border pr-2 pl-2.5 disabled:opacity-45',
          description ? 'border-accent bg-accent-tint' : 'border-line-strong bg-surface hover:bg-sunken',
        )}
      >
        <span className="font-medium">{kind.label}</span>{' '}
        {description && <span className="max-w-64 truncate">{description}</span>}
        <ChevronDown size={14} className="text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`${kind.label} range`}
          align="end"
          sideOffset={4}
          collisionPadding={16}
          className="z-40 w-72 rounded-lg border bg-surface shadow-lg"
        >
          <div className="p-1">
            {Object.entries(kind.presets).map(([from, name]) => (
              <button
                key={from}
                type="button"
                onClick={() => apply(withRange(q, kind.field, { from, to: '' }))}
                className="touch-target flex h-7 w-full items-center justify-between rounded-md px-2 hover:bg-sunken"
              >
                {name}
                {presetOf(kind, bounds) === name && <Check size={14} className="text-accent" />}
              </button>
            ))}
          </div>
          <RangeForm kind={kind} q={q} onChange={apply} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
