import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Match } from '../../../lib/api/inspection.ts';

interface PartProps {
  label: string;
  icon: LucideIcon;
  /** Lets a search scroll to its match in that layer. */
  layer?: Match['layer'];
  /** Short enough to stay beside its label on a phone. */
  short?: boolean;
  children: ReactNode;
}

/** A labelled row of a turn. */
export function Part({ label, icon: Icon, layer, short, children }: PartProps) {
  return (
    <div className={clsx('grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-2 gap-y-0.5', !short && 'max-sm:grid-cols-1')}>
      <p className="flex h-5.5 items-center gap-1.5 text-muted text-xs">
        <Icon size={13} className="shrink-0" />
        {label}
      </p>
      <div data-layer={layer} className="min-w-0 leading-5.5">
        {children}
      </div>
    </div>
  );
}
