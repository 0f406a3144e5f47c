import { useQuery } from '@tanstack/react-query';
import type { Refused, RefusedRequest, Storage } from '../../lib/api/reports.ts';
import { useAccess, useMay } from '../_access/use-access.tsx';
import { get } from '../_api/client.ts';
import { Panel } from '../_charts/panel.tsx';
import { formatCount } from '../_lib/format.ts';
import { Badge } from '../_ui/badge.tsx';
import { LocalTime } from '../_ui/figures.tsx';
import { spell } from './policy.ts';

function Refusal({ at, route, status, message, times }: RefusedRequest) {
  return (
    <li className="border-t py-2">
      <div className="flex items-center gap-2">
        {status < 300 ? <Badge tone="warn">In part</Badge> : <Badge tone="bad">{status}</Badge>}
        <code className="truncate font-mono text-xs" title={route}>
          {route}
        </code>
        <span className="ml-auto shrink-0 text-muted text-xs tabular-nums">
          {times > 1 && `${formatCount(times)} times, last `}
          <LocalTime iso={at} />
        </span>
      </div>
      <p className="verbatim mt-1">{message}</p>
    </li>
  );
}

/** Polled, because a refusal changes no session and so no live update tells of it. */
const REFRESH_MS = 3000;

export function Refusals() {
  const { data } = useQuery({
    queryKey: ['refusals'],
    queryFn: () => get<Refused>('/api/refusals'),
    staleTime: 0,
    refetchInterval: REFRESH_MS,
  });
  const { keysRequired } = useAccess();
  const strangers = useMay('manage')
    ? 'Those without a known key may be meant for another project.'
    : 'Only admins see those without a known key.';
  if (!data) return null;
  const { refused } = data;
  return (
    <Panel
      title="Refused requests"
      hint={`By this server since it started, newest first. ${keysRequired ? strangers : 'This list refreshes by itself.'}`}
    >
      {refused.length === 0 ? (
        <p className="text-muted">
          None. If something you sent does not show and is not among the unlisted traces, check that the sender posts to{' '}
          <code className="font-mono text-ink text-xs">{location.origin}</code> and flushes before it exits.
        </p>
      ) : (
        <ul>
          {refused.map((request) => (
            <Refusal key={`${request.at} ${request.route} ${request.message}`} {...request} />
          ))}
        </ul>
      )}
    </Panel>
  );
}

export function Unlisted({ unlisted, policy }: Storage) {
  return (
    <Panel
      title="Unlisted traces"
      action={<span className="font-medium tabular-nums">{formatCount(unlisted)} waiting</span>}
    >
      <p className="text-muted">
        A trace with no session id and no model, tool or agent span, such as a health check, is not a session. Like
        feedback that came before its session, it waits {spell(policy.hold).words} for the rest, and then goes. If your
        agent's traces end up here, instrument its model calls or set{' '}
        <code className="font-mono text-ink text-xs">session.id</code>.
      </p>
    </Panel>
  );
}
