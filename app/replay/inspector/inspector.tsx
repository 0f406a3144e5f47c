import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import type { SessionDetail } from '../../../lib/api/session.ts';
import { formatCount } from '../../_lib/format.ts';
import { useKeys } from '../../_lib/use-keys.ts';
import type { Finder } from '../find/use-finder.ts';
import type { TurnEntry } from '../recording.ts';
import { TABS, type Tab, useInspector } from '../use-inspector.ts';
import type { Playhead } from '../use-playhead.ts';
import { ContextTab } from './context-tab.tsx';
import { DetailsTab } from './details-tab.tsx';
import { EventsTab } from './events-tab.tsx';
import { FeedbackTab } from './feedback-tab.tsx';
import { SpansTab } from './spans-tab.tsx';

const LABELS: Record<Tab, string> = {
  context: 'Context',
  spans: 'Spans',
  events: 'Events',
  feedback: 'Feedback',
  details: 'Details',
};

interface InspectorProps {
  detail: SessionDetail;
  entries: TurnEntry[];
  playhead: Playhead;
  finder: Finder;
}

export function Inspector({ detail, entries, playhead, finder }: InspectorProps) {
  const [{ tab }, show] = useInspector();
  useKeys({ i: () => show({ tab: TABS[(TABS.indexOf(tab) + 1) % TABS.length] }) });
  const sessionId = detail.session.id;
  const remarks = detail.findings.length + detail.feedback.length;
  const holdsCurrentMatch = finder.current?.layer === 'state';
  const contents: Record<Tab, ReactNode> = {
    context: <ContextTab {...{ sessionId, entries, playhead, holdsCurrentMatch }} />,
    spans: <SpansTab sessionId={sessionId} playhead={playhead} />,
    events: <EventsTab sessionId={sessionId} turn={entries[playhead.turn - 1]?.index} />,
    feedback: <FeedbackTab detail={detail} goTo={playhead.goTo} />,
    details: <DetailsTab detail={detail} />,
  };
  return (
    <Tabs.Root asChild value={tab} onValueChange={(value) => show({ tab: TABS.find((name) => name === value) })}>
      <section aria-label="Inspector" className="flex h-full min-h-0 flex-col">
        <h2 className="sr-only">Inspector</h2>
        <Tabs.List
          aria-label="Inspector"
          className="flex h-9 touch:h-12 shrink-0 overflow-x-auto border-b bg-page px-2"
        >
          {TABS.map((name) => (
            <Tabs.Trigger
              key={name}
              value={name}
              data-yields-space
              className="caption touch-target whitespace-nowrap border-page border-y-2 px-2 -outline-offset-2 hover:text-ink aria-selected:border-b-accent aria-selected:text-ink"
            >
              {LABELS[name]}
              {name === 'feedback' && remarks > 0 && (
                <span className="font-normal text-muted tabular-nums"> {formatCount(remarks)}</span>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content key={tab} value={tab} data-searched className="flex min-h-0 flex-auto flex-col -outline-offset-2">
          {contents[tab]}
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}
