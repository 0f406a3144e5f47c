import { Code } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AsSent } from '../../_content/as-sent.ts';
import { useKeys } from '../../_lib/use-keys.ts';
import { IconButton } from '../../_ui/button.tsx';

const useRaw = () => useQueryState('raw', parseAsBoolean.withDefault(false));

export function AsSentProvider({ children }: { children: ReactNode }) {
  const [raw] = useRaw();
  return <AsSent value={raw}>{children}</AsSent>;
}

export function AsSentToggle({ onToggle }: { onToggle: () => void }) {
  const [raw, setRaw] = useRaw();
  const toggle = () => {
    void setRaw(!raw);
    onToggle();
  };
  useKeys({ r: toggle });
  return (
    <IconButton
      icon={Code}
      label="Show text exactly as sent"
      shortcut="r"
      aria-pressed={raw}
      className="aria-pressed:bg-accent-tint aria-pressed:text-accent"
      onClick={toggle}
    />
  );
}
