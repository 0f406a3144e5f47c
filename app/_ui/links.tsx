import Link from 'next/link';
import type { ReactNode } from 'react';
import { withParams } from '../_api/client.ts';
import { sessionsHref } from '../_api/routes.ts';

export function SessionLink({ id, title }: { id: string; title?: string | null }) {
  return (
    <Link
      href={withParams('/session', { id })}
      prefetch={false}
      className="block truncate rounded-sm font-medium text-accent hover:underline"
    >
      {title ?? id}
    </Link>
  );
}

export function SessionsLink({ q, children }: { q: string; children: ReactNode }) {
  return (
    <Link href={sessionsHref(q)} prefetch={false} className="rounded-sm font-medium text-accent hover:underline">
      {children}
    </Link>
  );
}
