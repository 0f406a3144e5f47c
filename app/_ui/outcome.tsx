import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleX,
  type LucideIcon,
} from 'lucide-react';
import type { Outcome } from '../../lib/vocabulary.ts';
import { failsDespite, type Standing } from '../../lib/vocabulary.ts';

/** Each outcome has a shape as well as a colour. Listed in the order that filters and charts use. */
export const OUTCOME_STYLES: Record<Outcome, { label: string; icon: LucideIcon; text: string; fill: string }> = {
  failure: { label: 'Failure', icon: CircleX, text: 'text-bad', fill: 'var(--color-bad-mark)' },
  abandoned: { label: 'Abandoned', icon: CircleSlash, text: 'text-warn', fill: 'var(--color-warn-mark)' },
  success: { label: 'Success', icon: CircleCheck, text: 'text-good', fill: 'var(--color-good-mark)' },
  running: { label: 'Running', icon: CircleDot, text: 'text-accent', fill: 'var(--color-accent-mark)' },
  paused: { label: 'Paused', icon: CirclePause, text: 'text-muted', fill: 'var(--color-muted)' },
  incomplete: { label: 'Incomplete', icon: CircleDashed, text: 'text-muted', fill: 'var(--color-neutral-mark)' },
};

export const OUTCOME_ORDER = Object.keys(OUTCOME_STYLES) as Outcome[];

const FAILED_STYLE = { label: 'Failed', icon: CircleAlert, text: 'text-bad', fill: 'var(--color-bad-mark)' };

/** A session that counts as failed never looks like a success. */
export const styleOf = ({ outcome, failed = false }: Pick<Standing, 'outcome'> & Partial<Standing>) =>
  failsDespite({ outcome, failed }) ? FAILED_STYLE : OUTCOME_STYLES[outcome];

export function OutcomeLabel({
  wordClassName,
  ...standing
}: Parameters<typeof styleOf>[0] & { wordClassName?: string }) {
  const { label, icon: Icon, text } = styleOf(standing);
  return (
    <span title={wordClassName && label} className="flex shrink-0 items-center gap-1.5">
      <Icon size={14} className={text} />
      <span className={wordClassName}>{label}</span>
    </span>
  );
}
