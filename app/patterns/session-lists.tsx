import Link from 'next/link';
import { useState } from 'react';
import { sessionsHref } from '../_api/routes.ts';
import { countOf, formatCount } from '../_lib/format.ts';
import { TextButton } from '../_ui/button.tsx';
import { queriesForIds } from './ids-query.ts';

const FIRST_SHOWN = 3;

/** Links to the list of these sessions: one, or several if they are too many to name in one query. */
export function SessionLists({ ids, about }: { ids: string[]; about: string }) {
  const [all, setAll] = useState(false);
  let listed = 0;
  const parts = queriesForIds(ids).map(({ q, count }) => {
    const first = listed + 1;
    listed += count;
    const span = `${formatCount(first)}–${formatCount(listed)}`;
    if (count === ids.length) return { q, label: `List ${countOf(count, 'session')}` };
    return { q, label: first === 1 ? `List sessions ${span}` : span };
  });
  return (
    <p className="flex flex-wrap gap-x-3 leading-6 touch:leading-11">
      {parts.slice(0, all ? undefined : FIRST_SHOWN).map(({ q, label }) => (
        <Link key={label} prefetch={false} href={sessionsHref(q)} className="font-medium text-accent hover:underline">
          {label}
          <span className="sr-only"> about {about}</span>
        </Link>
      ))}
      {!all && parts.length > FIRST_SHOWN && <TextButton onClick={() => setAll(true)}>More</TextButton>}
    </p>
  );
}
