import { Info } from 'lucide-react';
import Link from 'next/link';
import type { Review } from '../../lib/api/patterns.ts';
import { reviewBasis } from '../../lib/patterns/wording.ts';
import { countOf, formatTime, formatUtc } from '../_lib/format.ts';
import { sessionsHref } from '../_lib/routes.ts';
import { Callout } from '../_ui/message.tsx';
import { queryForIds } from './ids-query.ts';

function CitedSessions({ ids }: { ids: string[] }) {
  const { q, count } = queryForIds(ids);
  return (
    <Link
      prefetch={false}
      href={sessionsHref(q)}
      className="self-start font-medium text-accent text-xs leading-6 hover:underline"
    >
      List {count < ids.length && `${count} of `}
      {countOf(ids.length, 'session')}
    </Link>
  );
}

export function ReviewResult({ review }: { review: Review }) {
  const { patterns, notices, finishedAt, query, reviewed } = review;
  return (
    <>
      {reviewed > 0 && patterns.length === 0 && <p>The model named no pattern in the sessions it read.</p>}
      <ol aria-label="Patterns that the model found" className="-mx-4 border-b empty:hidden">
        {patterns.map(({ title, explanation, suggestion, sessionIds }, index) => (
          <li key={title} className="grid grid-cols-[1.25rem_minmax(0,1fr)] gap-x-2 border-t px-4 pt-3 pb-2">
            <span className="font-semibold text-muted tabular-nums">{index + 1}</span>
            <div className="flex flex-col gap-0.5">
              <h3 className="verbatim font-semibold">{title}</h3>
              {explanation && <p className="verbatim">{explanation}</p>}
              {suggestion && <p className="verbatim text-muted">Try: {suggestion}</p>}
              <CitedSessions ids={sessionIds} />
            </div>
          </li>
        ))}
      </ol>
      {notices.map((notice) => (
        <Callout key={notice} tone="neutral" icon={Info}>
          {notice}
        </Callout>
      ))}
      <p className="verbatim text-muted text-xs">
        <time title={formatUtc(finishedAt)}>{formatTime(finishedAt, 'minute')}</time>: {reviewBasis(review)} Query:{' '}
        <code className="font-mono">{query}</code>
      </p>
    </>
  );
}
