import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { FINDING_KINDS, type Outcome } from '../../lib/vocabulary.ts';
import { statsQuery } from '../_api/queries.ts';
import { formatCount } from '../_lib/format.ts';
import { FINDING_LABELS } from '../_lib/words.ts';
import { besideChoice, chosenWords, type FilterProps, toggleWord } from '../_query/filters.ts';
import { OUTCOME_ORDER, OutcomeLabel } from '../_ui/outcome.tsx';

const DIVIDER = 'mx-1 my-1 shrink-0 border-line-strong border-l last:hidden';
const ALWAYS_OFFERED: Outcome[] = ['failure', 'success'];

/** Each count says what choosing that word would find, so alternatives already chosen are left out of it. */
function useFacet(field: 'is' | 'outcome' | 'finding', { q, onChange }: FilterProps) {
  const { data, isPlaceholderData } = useQuery({
    ...statsQuery(besideChoice(q, field)),
    placeholderData: keepPreviousData,
  });
  const counts: Record<string, number> | undefined =
    field === 'is' ? data && { failed: data.failed } : data?.[`${field}s`];
  const chosen = chosenWords(q, field);
  return (word: string) => ({
    // The last query's chips keep their places meanwhile, but not their counts.
    offered: Boolean(counts?.[word]),
    count: isPlaceholderData ? undefined : counts?.[word],
    chosen: chosen.includes(word),
    onClick: () => onChange(toggleWord(q, field, word)),
  });
}

interface ChipProps {
  offered: boolean;
  count: number | undefined;
  chosen: boolean;
  always?: boolean;
  onClick: () => void;
  children: ReactNode;
}

function Chip({ offered, count, chosen, always, onClick, children }: ChipProps) {
  if (!offered && !chosen && !always) return null;
  return (
    <button
      type="button"
      aria-pressed={chosen}
      onClick={onClick}
      className="touch-target flex h-7 shrink-0 items-center gap-1.5 whitespace-nowrap rounded-full border bg-surface pr-2.5 pl-2 hover:border-line-strong aria-pressed:border-accent aria-pressed:bg-accent-tint"
    >
      {children} <span className="text-muted tabular-nums">{count === undefined ? '…' : formatCount(count)}</span>
    </button>
  );
}

export function WordFilters(props: FilterProps) {
  const is = useFacet('is', props);
  const outcome = useFacet('outcome', props);
  const finding = useFacet('finding', props);
  return (
    <fieldset
      aria-label="Filter by outcome or finding"
      className="-mx-4 flex min-w-0 gap-1.5 overflow-x-auto px-4 [scrollbar-width:none] lg:flex-wrap"
    >
      <Chip always {...is('failed')}>
        <OutcomeLabel outcome="success" failed />
      </Chip>
      <span className={DIVIDER} />
      <span className="caption shrink-0 self-center">Outcome</span>
      {OUTCOME_ORDER.map((word) => (
        <Chip key={word} always={ALWAYS_OFFERED.includes(word)} {...outcome(word)}>
          <OutcomeLabel outcome={word} />
        </Chip>
      ))}
      <span className={DIVIDER} />
      {FINDING_KINDS.map((word) => (
        <Chip key={word} {...finding(word)}>
          <TriangleAlert size={13} className="text-warn" />
          {FINDING_LABELS[word]}
        </Chip>
      ))}
    </fieldset>
  );
}
