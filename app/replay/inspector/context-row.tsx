import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContextMessage } from '../../../lib/api/inspection.ts';
import { FoldedText } from '../../_content/folded-text.tsx';
import { preview } from '../../_content/json.ts';
import { JsonTree } from '../../_content/json-tree.tsx';
import { useHoldsMatch } from '../../_content/sought.ts';
import { TextChange } from '../../_content/text-change.tsx';
import { countOf, formatCompact } from '../../_lib/format.ts';
import { Badge, type Tone } from '../../_ui/badge.tsx';
import { Unknown } from '../../_ui/figures.tsx';
import type { Expansion } from '../use-expansion.ts';
import { type Change, type MessageRow, messageText, payloadOf, type ToolRow, toolText } from './context-rows.ts';

const TONES: Record<Change, Tone> = {
  added: 'good',
  removed: 'bad',
  rewritten: 'warn',
  changed: 'warn',
  moved: 'accent',
};

interface DisclosureProps {
  open: boolean;
  onToggle: () => void;
  heading: ReactNode;
  summary: string;
  change: Change | null;
  aside?: ReactNode;
  children: ReactNode;
}

function Disclosure({ open, onToggle, heading, summary, change, aside, children }: DisclosureProps) {
  return (
    <div className="border-b">
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="touch-target flex h-8 w-full items-center gap-2 pr-4 pl-2.5 text-left text-xs -outline-offset-2 hover:bg-sunken"
      >
        <ChevronRight size={13} className={clsx('shrink-0 text-muted', open && 'rotate-90')} />
        <span className="max-w-1/2 shrink-0 truncate font-semibold">{heading}</span>
        {change && <Badge tone={TONES[change]}>{change}</Badge>}
        <span className="min-w-0 flex-1 truncate text-muted">{!open && summary}</span>
        {aside}
      </button>
      {open && <div className="flex flex-col gap-1.5 pr-4 pb-2.5 pl-8">{children}</div>}
    </div>
  );
}

function MessagePart({ part }: { part: ContextMessage['parts'][number] }) {
  if (part.type === 'tool_call' || part.type === 'tool_call_response') {
    const failed = part.type === 'tool_call_response' && part.isError;
    const value = payloadOf(part);
    return (
      <div>
        <p className={clsx('wrap-anywhere text-xs/5', failed ? 'text-bad' : 'text-muted')}>
          {part.type === 'tool_call' ? 'Call' : failed ? 'Error' : 'Result'}{' '}
          <span className="font-mono text-ink">{part.name}</span> <span className="font-mono">{part.id}</span>
        </p>
        {value !== undefined && <JsonTree value={value} />}
      </div>
    );
  }
  if (part.type === 'other') return <JsonTree value={part.value} />;
  return (
    <div dir="auto" className={clsx(part.type === 'reasoning' && 'border-line-strong border-l-2 pl-3 text-muted')}>
      <FoldedText text={part.content} />
    </div>
  );
}

function summaryOf({ parts: [part] }: ContextMessage): string {
  if (!part) return '';
  return (part.type === 'tool_call' ? `${part.name} ` : '') + preview(payloadOf(part) ?? '');
}

interface RowProps<Row> {
  row: Row;
  /** Among the changes, a row starts open, and a rewritten message shows as a difference. */
  asChange: boolean;
  expansion: Pick<Expansion, 'isOpen' | 'setOpen'>;
}

export function ContextMessageRow({ row, asChange, expansion, rest }: RowProps<MessageRow> & { rest: ReactNode }) {
  const { key, message, number, change, before } = row;
  const matches = useHoldsMatch(message.parts);
  const open = expansion.isOpen(key, matches || (asChange && change !== 'removed' && change !== 'moved'));
  const parts = message.parts.map((part, position) => ({ part, key: `${position} ${part.type}` }));
  return (
    <Disclosure
      open={open}
      onToggle={() => expansion.setOpen(key, !open)}
      heading={
        <>
          {number && <span className="mr-1.5 font-normal text-muted tabular-nums">{number} </span>}
          {message.role === 'system' && number === 1 ? 'system prompt' : message.role}
        </>
      }
      summary={summaryOf(message)}
      change={change}
      aside={
        <span className="text-muted tabular-nums" title={countOf(message.length, 'character')}>
          {formatCompact(message.length)}
        </span>
      }
    >
      {asChange && before ? (
        <TextChange before={messageText(before)} after={messageText(message)} brief />
      ) : (
        parts.map(({ part, key }) => <MessagePart key={key} part={part} />)
      )}
      {parts.length === 0 && <Unknown>empty message</Unknown>}
      {(message.cut || before?.cut) && rest}
    </Disclosure>
  );
}

export function ContextToolRow({
  row: { key, name, change, definition, before },
  asChange,
  expansion,
}: RowProps<ToolRow>) {
  const open = expansion.isOpen(key, asChange && change === 'changed');
  const { description, parameters } = definition ?? before ?? {};
  return (
    <Disclosure
      open={open}
      onToggle={() => expansion.setOpen(key, !open)}
      heading={
        <>
          <span className="mr-1.5 font-normal text-muted">tool </span>
          <span className="font-mono">{name}</span>
        </>
      }
      summary={preview(description ?? '')}
      change={change}
    >
      {asChange && definition && before ? (
        <TextChange before={toolText(before)} after={toolText(definition)} brief />
      ) : (
        <>
          {description && <FoldedText text={description} />}
          {parameters !== undefined && <JsonTree value={parameters} />}
        </>
      )}
      {!description && parameters === undefined && (
        <Unknown>{definition ? 'definition not sent' : 'no longer offered'}</Unknown>
      )}
    </Disclosure>
  );
}
