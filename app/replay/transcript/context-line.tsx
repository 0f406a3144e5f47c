import { Layers } from 'lucide-react';
import { formatCount } from '../../_lib/format.ts';
import type { TurnEntry } from '../recording.ts';
import { useInspector } from '../use-inspector.ts';
import { Part } from './part.tsx';

interface ContextLineProps {
  context: NonNullable<TurnEntry['context']>;
  onSelect: () => void;
}

export function ContextLine({ context: { size, before, unit }, onSelect }: ContextLineProps) {
  const [, inspect] = useInspector();
  const growth = size - (before ?? size);
  const open = () => {
    onSelect();
    void inspect({ tab: 'context', view: 'changes' });
    // On a phone the inspector is below the transcript.
    document.querySelector('section[aria-label=Inspector]')?.scrollIntoView({ block: 'nearest' });
  };
  return (
    <Part label="Context" icon={Layers} short>
      <button
        type="button"
        title="Show what changed"
        onClick={open}
        className="touch-area rounded-sm text-muted text-xs tabular-nums hover:text-accent hover:underline"
      >
        {formatCount(size)} {unit}
        {growth !== 0 && ` (${growth > 0 ? '+' : '−'}${formatCount(Math.abs(growth))})`}
      </button>
    </Part>
  );
}
