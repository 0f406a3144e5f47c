import type { TurnContext } from '../../../lib/api/inspection.ts';
import { formatCount } from '../../_lib/format.ts';
import { Badge } from '../../_ui/badge.tsx';
import { CopyButton } from '../../_ui/copy-button.tsx';
import type { TurnEntry } from '../recording.ts';
import { type ContextView, useInspector } from '../use-inspector.ts';
import { type ContextRow, describeChanges } from './context-rows.ts';
import { ContextTotal, SizeByRole } from './context-size-bar.tsx';

type Rows = Record<ContextView, ContextRow[]>;

interface ContextSummaryProps {
  context: TurnContext & { turn: number };
  rows: Rows;
  entries: TurnEntry[];
}

function explain({ context, rows, entries }: ContextSummaryProps, view: ContextView): string {
  const { source, turn, previousTurn, previousRebuilt, tools } = context;
  if (view === 'tools') {
    if (tools === null) return 'The sender did not say which tools it offered.';
    return tools.length > 0 ? 'The tools offered in this call.' : 'No tools were offered.';
  }
  if (source === 'unknown') return 'The messages of this turn were not sent, or are not stored.';
  if (view === 'all')
    return source === 'sent' ? 'Every message, in the order the model was given them.' : 'Every message, as rebuilt.';
  if (previousTurn === null) return 'The first call of this conversation: everything is new.';
  const from = entries[previousTurn - 1]?.agent;
  const to = entries[turn - 1]?.agent;
  const handOff = from && to && from !== to ? `Handed from ${from} to ${to}. ` : '';
  const caveat = previousRebuilt && source === 'sent' ? ', whose context was rebuilt' : '';
  return `${handOff}Since turn ${previousTurn}${caveat}: ${describeChanges(rows.changes) || 'nothing changed'}.`;
}

export function ContextSummary(props: ContextSummaryProps) {
  const { context, rows } = props;
  const [{ view }, show] = useInspector();
  const { source, turn, messages, tools } = context;
  const views: [ContextView, string][] = [
    ['changes', 'Changes'],
    ['all', 'All messages'],
    ['tools', 'Tools'],
  ];
  const asJson = () =>
    JSON.stringify({ messages: messages.map(({ role, parts }) => ({ role, parts })), tools }, null, 2);
  return (
    <div className="flex flex-col gap-2 border-b px-4 pt-2.5 pb-2">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="font-semibold">Context at turn {turn}</h3>
        {source === 'rebuilt' && <Badge tone="warn">rebuilt</Badge>}
        <span className="flex-1" />
        <ContextTotal context={context} />
      </div>
      {source === 'rebuilt' && (
        <p className="-mt-1 text-muted text-xs">Put together from earlier turns; the prompt as sent may differ.</p>
      )}
      <SizeByRole sizes={context.sizeByRole} />
      <div className="-mr-1.5 flex items-center justify-between">
        <fieldset aria-label="Part of the context" className="flex rounded-md bg-sunken p-0.5">
          {views.map(([name, label]) => (
            <button
              key={name}
              type="button"
              aria-pressed={view === name}
              onClick={() => show({ view: name })}
              className="touch-target h-6 whitespace-nowrap rounded px-2 font-medium text-muted text-xs hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs"
            >
              {label}{' '}
              {rows[name].length > 0 && (
                <span className="font-normal text-muted tabular-nums">{formatCount(rows[name].length)}</span>
              )}
            </button>
          ))}
        </fieldset>
        {messages.length > 0 && !messages.some(({ cut }) => cut) && (
          <CopyButton label="Copy the context as JSON" text={asJson} />
        )}
      </div>
      <p className="text-muted text-xs">{explain(props, view)}</p>
    </div>
  );
}
