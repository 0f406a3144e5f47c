import clsx from 'clsx';
import Link from 'next/link';
import type { ToolCall, Turn } from '../../lib/api/session.ts';
import { withParams } from '../_api/client.ts';
import { FoldedText } from '../_content/folded-text.tsx';
import { Markdown } from '../_content/markdown.tsx';
import { Unknown } from '../_ui/figures.tsx';
import { ToolCallCard } from '../replay/transcript/tool-call-card.tsx';
import { useExpansion } from '../replay/use-expansion.ts';

interface WordsProps {
  label: string;
  text?: string | null;
  className?: string;
  markdown?: boolean;
}

function Words({ label, text, className, markdown }: WordsProps) {
  if (!text) return null;
  return (
    <div className={clsx('rounded-md', className)}>
      <p className="caption not-italic">{label}</p>
      <FoldedText text={text} render={markdown ? (shown) => <Markdown text={shown} /> : undefined} />
    </div>
  );
}

export function TrialTurn({ sessionId, turn }: { sessionId: string; turn: Turn }) {
  const { isOpen, setOpen } = useExpansion();
  const calls = turn.toolCalls.map((call, n) => ({ call, path: `toolCalls.${n}` }));
  const cutNote = (path: string) => (field: keyof ToolCall) =>
    turn.cut.some((cut) => cut.path === `${path}.${field}`) && <Unknown>Cut short; the replay has the rest.</Unknown>;
  return (
    <article className="flex gap-3 border-t py-3">
      <Link
        href={withParams('/session', { id: sessionId, turn: turn.index })}
        prefetch={false}
        aria-label={`Open turn ${turn.index} in the replay`}
        className="touch-area flex h-6 min-w-6 shrink-0 items-center justify-center rounded bg-sunken px-1 font-medium text-accent text-xs tabular-nums hover:bg-accent-tint"
      >
        {turn.index}
      </Link>
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <Words label="User" text={turn.input} className="bg-sunken px-2.5 py-1.5" />
        <Words label="Reasoning" text={turn.reasoning} className="text-muted italic" markdown />
        <Words label="Model error" text={turn.modelCall?.error} className="text-bad" />
        <Words label="Reply" text={turn.response} markdown />
        {calls.map(({ call, path }) => (
          <ToolCallCard
            key={path}
            call={call}
            sampledOut={turn.sampledOut}
            isOpen={(openAtFirst) => isOpen(path, openAtFirst)}
            onOpenChange={(open) => setOpen(path, open)}
            rest={cutNote(path)}
          />
        ))}
        {turn.sampledOut && <Unknown>Summary only: content not stored</Unknown>}
      </div>
    </article>
  );
}
