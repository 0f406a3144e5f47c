import { createColumnHelper, tableFeatures } from '@tanstack/react-table';
import { CircleCheck, CircleX } from 'lucide-react';
import Link from 'next/link';
import type { ToolCallRow } from '../../lib/api/reports.ts';
import { Duration, LocalTime, Unknown } from '../_ui/figures.tsx';

export interface Call extends ToolCallRow {
  href: string;
}

export const features = tableFeatures({ columnMeta: {} as { className: string } });
const column = createColumnHelper<typeof features, Call>();

function ToolName({ name, error }: Call) {
  const Icon = error === null ? CircleCheck : CircleX;
  return (
    <span className="flex min-w-0 max-w-full shrink-0 items-center gap-1.5">
      <Icon
        size={14}
        role="img"
        aria-label={error === null ? 'No error' : 'Failed'}
        className={error === null ? 'shrink-0 text-good' : 'shrink-0 text-bad'}
      />
      <span className="truncate font-medium font-mono" title={name}>
        {name}
      </span>
    </span>
  );
}

function Arguments({ args }: Call) {
  return (
    <span className="block truncate font-mono text-muted text-xs" title={args ?? undefined}>
      {args ?? (
        <Unknown why="They were not sent, were sampled out, or the server stores no content">
          arguments not stored
        </Unknown>
      )}
    </span>
  );
}

const ErrorText = ({ error }: { error: string }) => (
  <span className="block truncate text-bad text-xs" title={error}>
    {error}
  </span>
);

/** Two lines: the error takes the second, and moves the arguments up beside the name. */
function CallCell(call: Call) {
  return (
    <>
      <div className="flex items-center gap-2">
        <ToolName {...call} />
        {call.error !== null && <Arguments {...call} />}
      </div>
      <div className="pl-5">{call.error === null ? <Arguments {...call} /> : <ErrorText error={call.error} />}</div>
    </>
  );
}

function TurnLink({ href, title, sessionId, turn }: Call) {
  return (
    <Link href={href} prefetch={false} title={title ?? sessionId} className="block min-w-0 truncate rounded-sm">
      <span className="font-medium tabular-nums">Turn {turn}</span> <span className="text-muted">of</span>{' '}
      <bdi>{title ?? sessionId}</bdi>
    </Link>
  );
}

export const wideColumns = column.columns([
  column.display({ id: 'call', header: 'Call', cell: ({ row }) => <CallCell {...row.original} /> }),
  column.display({
    id: 'turn',
    header: 'Turn',
    meta: { className: 'w-[30%]' },
    cell: ({ row }) => (
      <>
        <TurnLink {...row.original} />
        <p className="truncate text-muted text-xs">{row.original.agent ?? 'unnamed agent'}</p>
      </>
    ),
  }),
  column.display({
    id: 'duration',
    header: 'Duration',
    meta: { className: 'w-20 text-right' },
    cell: ({ row }) => <Duration ms={row.original.durationMs} />,
  }),
  column.display({
    id: 'started',
    header: 'Session started',
    meta: { className: 'w-32 text-right text-muted' },
    cell: ({ row }) => <LocalTime iso={row.original.sessionStartedAt} />,
  }),
]);

export const narrowColumns = column.columns([
  column.display({
    id: 'call',
    header: 'Newest session first',
    cell: ({ row: { original: call } }) => (
      <>
        <CallCell {...call} />
        <div className="mt-1 flex gap-2 pl-5 text-xs">
          <TurnLink {...call} />
          <span className="ml-auto shrink-0 text-muted">
            <Duration ms={call.durationMs} />
          </span>
        </div>
      </>
    ),
  }),
]);
