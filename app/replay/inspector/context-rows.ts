import type { ContextMessage, TurnContext } from '../../../lib/api/inspection.ts';
import { asText } from '../../_content/json.ts';
import type { ContextView } from '../use-inspector.ts';

export type Change = 'added' | 'removed' | 'rewritten' | 'changed' | 'moved';

export interface MessageRow {
  type: 'message';
  key: string;
  message: ContextMessage;
  /** From 1. A removed message has none. */
  number: number | null;
  change: Change | null;
  before?: ContextMessage;
}

type ToolDefinition = TurnContext['previousTools'][number];

export interface ToolRow {
  type: 'tool';
  key: string;
  name: string;
  change: Change | null;
  definition?: ToolDefinition;
  /** How a changed or removed tool was defined. */
  before?: ToolDefinition;
}

export type ContextRow = MessageRow | ToolRow;

function messageRows({ messages, addedAt, movedAt, removed, rewritten, previousTurn }: TurnContext): MessageRow[] {
  const added = new Set(previousTurn === null ? [] : addedAt);
  const moved = new Set(movedAt);
  const earlier = new Map(rewritten.map((pair) => [addedAt[pair.added], removed[pair.removed]]));
  return messages.map((message, position) => {
    const before = earlier.get(position);
    const change = before ? 'rewritten' : added.has(position) ? 'added' : moved.has(position) ? 'moved' : null;
    return { type: 'message', key: `message ${position}`, message, number: position + 1, change, before };
  });
}

function removedRows({ removed, rewritten }: TurnContext): MessageRow[] {
  const paired = new Set(rewritten.map((pair) => pair.removed));
  return removed.flatMap((message, position) =>
    paired.has(position)
      ? []
      : { type: 'message', key: `removed ${position}`, message, number: null, change: 'removed' },
  );
}

function toolRows({ tools, previousTools, toolChanges }: TurnContext): ToolRow[] {
  const changeOf = (name: string) =>
    (['added', 'changed', 'removed'] as const).find((change) => toolChanges[change].includes(name)) ?? null;
  const row = (name: string, definition?: ToolRow['definition']): ToolRow => ({
    type: 'tool',
    key: `tool ${name}`,
    name,
    change: changeOf(name),
    definition,
    before: previousTools.find((tool) => tool.name === name),
  });
  return [...(tools ?? []).map((tool) => row(tool.name, tool)), ...toolChanges.removed.map((name) => row(name))];
}

/** Removed messages come last: a compaction removes hundreds, and what replaced them matters more. */
export function contextRows(context: TurnContext): Record<ContextView, ContextRow[]> {
  const all = messageRows(context);
  const tools = toolRows(context);
  const changed = [...tools, ...all].filter(({ change }) => change !== null);
  return {
    changes: context.previousTurn === null ? all : [...changed, ...removedRows(context)],
    all,
    tools: tools.filter(({ change }) => change !== 'removed'),
  };
}

/** Such as "2 added, 1 rewritten, 1 tool removed". */
export function describeChanges(rows: ContextRow[]): string {
  const count = (type: ContextRow['type'], change: Change) =>
    rows.filter((row) => row.type === type && row.change === change).length;
  return (['message', 'tool'] as const)
    .flatMap((type) =>
      (['added', 'rewritten', 'moved', 'changed', 'removed'] as const).flatMap((change) => {
        const total = count(type, change);
        const noun = type === 'message' ? '' : total === 1 ? 'tool ' : 'tools ';
        return total > 0 ? `${total} ${noun}${change}` : [];
      }),
    )
    .join(', ');
}

export function payloadOf(part: ContextMessage['parts'][number]): unknown {
  if (part.type === 'tool_call') return part.asSent ?? part.arguments;
  if (part.type === 'tool_call_response') return part.asSent ?? part.response;
  return part.type === 'other' ? part.value : part.content;
}

export const toolText = ({ description, parameters }: ToolDefinition) =>
  [description, asText(parameters)].filter(Boolean).join('\n\n');

export const messageText = ({ parts }: ContextMessage) =>
  parts.map((part) => (part.type === 'tool_call' ? `${part.name} ` : '') + asText(payloadOf(part))).join('\n\n');
