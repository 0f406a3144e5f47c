import clsx from 'clsx';
import { useState } from 'react';
import type { SetupDiff } from '../../lib/changes/api.ts';
import { TINTS } from '../_ui/badge.tsx';
import { TextButton } from '../_ui/button.tsx';

const FIRST_SHOWN = 6;

/** The lines that left and joined a prompt. */
export function PromptDiff({ removed, added }: SetupDiff['prompt']) {
  const [all, setAll] = useState(false);
  const lines = [...removed.map((text) => ({ text, gone: true })), ...added.map((text) => ({ text, gone: false }))];
  if (lines.length === 0) return null;
  return (
    <div>
      <ul aria-label="Lines of the prompt" className="overflow-hidden rounded-md font-mono text-xs/5">
        {lines.slice(0, all ? undefined : FIRST_SHOWN).map(({ text, gone }) => (
          <li key={text} className={clsx('flex gap-3 px-2.5 py-1', gone ? TINTS.bad : TINTS.good)}>
            <span className="w-13 shrink-0 font-medium font-sans">{gone ? 'Removed' : 'Added'}</span>
            <bdi className="verbatim min-w-0">{text}</bdi>
          </li>
        ))}
      </ul>
      {!all && lines.length > FIRST_SHOWN && (
        <TextButton className="mt-1 text-xs" onClick={() => setAll(true)}>
          Show {lines.length - FIRST_SHOWN} more
        </TextButton>
      )}
    </div>
  );
}
