import { ArrowLeft, ChevronLeft, ChevronRight, Info, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { SessionDetail, Summary } from '../../lib/api/session.ts';
import { formatCount } from '../_lib/format.ts';
import { listHref, replayHref, useListView } from '../_lib/routes.ts';
import { useKeys } from '../_lib/use-keys.ts';
import { KEEP_REASON_LABELS } from '../_lib/words.ts';
import { DemoBadge } from '../_ui/badge.tsx';
import { ICON_BUTTON, IconButton } from '../_ui/button.tsx';
import { Cost, Duration, Figure, LocalTime, TierLabel, TokenTotal, Unknown } from '../_ui/figures.tsx';
import { Callout } from '../_ui/message.tsx';
import { OutcomeLabel } from '../_ui/outcome.tsx';
import { SessionActions } from './session-actions.tsx';
import { useNeighbours } from './use-neighbours.ts';
import type { Playhead } from './use-playhead.ts';

function SessionStepper({ id }: { id: string }) {
  const router = useRouter();
  const [view] = useListView();
  const { previous, next } = useNeighbours(id, view);
  const open = (session?: Summary) => () => session && router.push(replayHref(session, view));
  useKeys({ '[': open(previous), ']': open(next) });
  return (
    <div className="ml-1 flex border-l pl-2">
      <IconButton
        icon={ChevronLeft}
        label="Previous session"
        shortcut="["
        disabled={!previous}
        onClick={open(previous)}
      />
      <IconButton icon={ChevronRight} label="Next session" shortcut="]" disabled={!next} onClick={open(next)} />
    </div>
  );
}

function whyKept({ tier, keptFor }: Summary): string {
  if (tier === 'dropped') return 'summary only: sampled out';
  if (keptFor.length === 0) return tier === 'held' ? 'no reason to keep it so far' : 'kept';
  return `kept for ${keptFor.map((reason) => KEEP_REASON_LABELS[reason]).join(', ')}`;
}

function Totals({ session }: { session: Summary }) {
  return (
    <dl className="grid grid-cols-3 gap-x-4 gap-y-2 sm:flex sm:flex-wrap sm:gap-x-8">
      <Figure label="Outcome">
        <OutcomeLabel outcome={session.outcome} />
      </Figure>
      <Figure label="Agent">{session.agent ?? <Unknown>unnamed</Unknown>}</Figure>
      <Figure label="Started">
        <LocalTime iso={session.startedAt} />
      </Figure>
      <Figure label="Latency">
        <Duration ms={session.latencyMs} />
      </Figure>
      <Figure label="Cost">
        <Cost usd={session.costUsd} partial={session.costPartial} />
      </Figure>
      <Figure label="Tokens">
        <TokenTotal tokens={session.tokens} />
      </Figure>
      <Figure label="Tool calls">
        {formatCount(session.toolCallCount)}
        {session.failedToolCallCount > 0 && (
          <span className="font-normal text-bad"> · {formatCount(session.failedToolCallCount)} failed</span>
        )}
      </Figure>
      <div className="col-span-2">
        <dt className="text-muted text-xs">Tier</dt>
        <dd className="font-medium">
          <TierLabel tier={session.tier} />
          <span className="font-normal text-muted"> · {whyKept(session)}</span>
        </dd>
      </div>
    </dl>
  );
}

function Problem({ session, goTo }: { session: Summary; goTo: (turn: number) => void }) {
  if (!session.problem) return null;
  const { turn, message } = session.problem;
  const failed = session.outcome === 'failure' || session.findings.length === 0;
  return (
    <Callout tone={failed ? 'bad' : 'warn'} icon={TriangleAlert}>
      <p className="line-clamp-3 whitespace-normal lg:line-clamp-1" title={message}>
        {turn !== null && (
          <button type="button" onClick={() => goTo(turn)} className="mr-2 font-semibold underline underline-offset-2">
            Turn {turn}
          </button>
        )}
        {message}
      </p>
    </Callout>
  );
}

export function ReplayHeader({ detail, playhead }: { detail: SessionDetail; playhead: Playhead }) {
  const { session } = detail;
  const [view] = useListView();
  const title = session.title ?? session.id;
  return (
    <div className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-1 gap-y-1.5">
        <Link href={listHref(view)} prefetch={false} aria-label="Back to sessions" className={`${ICON_BUTTON} -ml-1.5`}>
          <ArrowLeft size={16} />
        </Link>
        <div className="flex min-w-0 items-center gap-2 max-sm:order-last max-sm:w-full sm:flex-1">
          <h1
            dir="auto"
            title={title}
            className="wrap-anywhere line-clamp-3 font-semibold text-[1rem]/6 tracking-tight sm:line-clamp-1"
          >
            {title}
          </h1>
          <DemoBadge tags={session.tags} />
        </div>
        <SessionActions detail={detail} playhead={playhead} />
        <SessionStepper id={session.id} />
      </div>
      <Totals session={session} />
      <Problem session={session} goTo={playhead.goTo} />
      {session.partial && (
        <Callout tone="neutral" icon={Info}>
          Some turns have no content: it was sampled out, or never stored. Their names and figures remain.
        </Callout>
      )}
    </div>
  );
}
