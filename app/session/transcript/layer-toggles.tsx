import { Brain, Layers, type LucideIcon, ThumbsUp, Wrench } from 'lucide-react';
import { useKeys } from '../../_lib/use-keys.ts';
import { LAYERS, type Layer, useLayers } from '../layers.ts';

const LOOKS: Record<Layer, { label: string; icon: LucideIcon; holds: string }> = {
  reasoning: { label: 'Reasoning', icon: Brain, holds: 'Thoughts and plans' },
  execution: { label: 'Execution', icon: Wrench, holds: 'Tool calls, results and hand-offs' },
  state: { label: 'State', icon: Layers, holds: 'The size of the context, and compaction' },
  feedback: { label: 'Feedback', icon: ThumbsUp, holds: 'Errors, findings, ratings and notes' },
};

export function LayerToggles({ onToggle }: { onToggle: () => void }) {
  const { shows, setShown } = useLayers();
  const toggle = (layer: Layer) => () => {
    onToggle();
    setShown(layer, !shows(layer));
  };
  useKeys(Object.fromEntries(LAYERS.map((layer, position) => [position + 1, toggle(layer)])));
  return (
    <fieldset aria-label="Layers" className="flex gap-1 max-sm:gap-0.5 sm:mr-1">
      {LAYERS.map((layer, position) => {
        const { label, icon: Icon, holds } = LOOKS[layer];
        return (
          <button
            key={layer}
            type="button"
            aria-label={label}
            aria-pressed={shows(layer)}
            title={`${holds} (${position + 1})`}
            onClick={toggle(layer)}
            className="touch-target flex h-6 items-center justify-center gap-1 rounded-md border border-line-strong border-dashed px-1.5 text-muted text-xs hover:text-ink aria-pressed:border-solid aria-pressed:bg-surface aria-pressed:text-ink"
          >
            <Icon size={12} className={shows(layer) ? 'text-accent' : undefined} />
            <span className="@max-[34rem]:hidden">{label}</span>
          </button>
        );
      })}
    </fieldset>
  );
}
