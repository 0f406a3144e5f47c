import { Repeat } from 'lucide-react';
import { formatCount } from '../../_lib/format.ts';
import { TextButton } from '../../_ui/button.tsx';
import type { Loop } from '../loops.ts';
import { Part } from './part.tsx';

export function LoopNote({ loop, onToggle }: { loop: Loop; onToggle: (loop: Loop) => void }) {
  return (
    <Part label="Repeats" icon={Repeat}>
      <span className="font-medium text-warn">{formatCount(loop.last - loop.first + 1)} times</span> with the same
      result, in turns {loop.first} to {loop.last}.{' '}
      <TextButton aria-expanded={!loop.folded} onClick={() => onToggle(loop)}>
        {loop.folded ? 'Show each' : 'Fold'}
      </TextButton>
    </Part>
  );
}
