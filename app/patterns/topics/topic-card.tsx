import clsx from 'clsx';
import Link from 'next/link';
import type { Topic } from '../../../lib/topics/api.ts';
import { withParams } from '../../_api/client.ts';
import { Meter } from '../../_charts/meter.tsx';
import { countOf, formatPercent } from '../../_lib/format.ts';
import { Badge } from '../../_ui/badge.tsx';
import { SessionLists } from '../session-lists.tsx';

export function TopicCard({ topic }: { topic: Topic }) {
  const { label, sessions, successRate, unmet, examples } = topic;
  return (
    <li className={clsx('flex min-w-0 flex-col gap-1.5 rounded-md border px-3 py-2', unmet && 'border-bad-mark')}>
      <div className="flex items-start justify-between gap-2">
        <h3 className="verbatim min-w-0 font-semibold">{label}</h3>
        {unmet && <Badge tone="bad">Unmet need</Badge>}
      </div>
      <div className="flex justify-between gap-2 text-xs tabular-nums">
        <span className="text-muted">{countOf(sessions, 'session')}</span>
        <span className={clsx('font-medium', unmet && 'text-bad')}>
          {successRate === null ? 'None has finished' : `${formatPercent(successRate)} succeed`}
        </span>
      </div>
      <Meter value={successRate ?? 0} of={1} colour={`var(--color-${unmet ? 'bad' : 'good'}-mark)`} />
      <ul aria-label="Example requests" className="grow">
        {examples.map(({ sessionId, text }) => (
          <li key={sessionId}>
            <Link
              prefetch={false}
              href={withParams('/session', { id: sessionId })}
              title={text}
              className="block truncate py-0.5 touch:py-3 text-muted hover:text-ink hover:underline"
            >
              {text}
            </Link>
          </li>
        ))}
      </ul>
      <SessionLists ids={topic.sessionIds} about={label} />
    </li>
  );
}
