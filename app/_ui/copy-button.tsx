import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { IconButton } from './button.tsx';

const CONFIRMATION_MS = 1500;
const ICONS = { idle: Copy, copied: Check, refused: X };

/** The clipboard API is missing on plain HTTP to any host but localhost; the older command works there. */
export async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused to copy');
}

export function CopyButton({ label, text }: { label: string; text: () => string | Promise<string> }) {
  const [state, setState] = useState<keyof typeof ICONS>('idle');
  useEffect(() => {
    if (state === 'idle') return;
    const timer = setTimeout(() => setState('idle'), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [state]);

  const onClick = () =>
    Promise.resolve(text())
      .then(copy)
      .then(
        () => setState('copied'),
        () => setState('refused'),
      );
  const labels = { idle: label, copied: 'Copied', refused: 'It could not be copied' };
  return <IconButton icon={ICONS[state]} label={labels[state]} onClick={onClick} />;
}
