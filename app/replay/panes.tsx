import clsx from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { preferences } from '../_lib/preferences.ts';
import { useIsNarrow } from '../_lib/use-window.ts';
import type { Playhead } from './use-playhead.ts';

export function Pane({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="@container flex h-full max-h-[inherit] min-h-0 flex-col">
      <div className="flex min-h-9 shrink-0 items-center justify-between border-b bg-page touch:py-0.5 pr-2 pl-4">
        <h2 className={clsx('caption', tools && 'max-sm:sr-only')}>{title}</h2>
        {tools}
      </div>
      {children}
    </section>
  );
}

function Divider({ label }: { label: string }) {
  return <Separator aria-label={label} className="w-px bg-line hover:bg-accent data-[separator=active]:bg-accent" />;
}

type PanesProps = Record<'turns' | 'transcript' | 'inspector', ReactNode> & Pick<Playhead, 'reveal'>;

/**
 * The transcript comes first and fills the screen under the navigation and the scrubber (9.25rem), but for the heading
 * of the next pane, by which the page is pulled on. Each step that the reader takes brings it back.
 */
function StackedPanes({ turns, transcript, inspector, reveal }: PanesProps) {
  const first = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reveal.byReader) first.current?.scrollIntoView();
  }, [reveal]);
  return (
    <div className="divide-y">
      <div ref={first} className="h-[calc(100dvh-11.75rem)] min-h-48 scroll-mt-37">
        {transcript}
      </div>
      <div className="max-h-72">{turns}</div>
      <div className="h-[calc(100dvh-9.25rem)] min-h-72">{inspector}</div>
    </div>
  );
}

export function Panes(props: PanesProps) {
  const { turns, transcript, inspector } = props;
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: 'turnreel-replay-panes', storage: preferences });
  if (useIsNarrow()) return <StackedPanes {...props} />;
  return (
    <Group defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged} className="min-h-0 flex-1 border-t">
      <Panel id="turns" defaultSize="22%" minSize={200}>
        {turns}
      </Panel>
      <Divider label="Resize the turns pane" />
      <Panel id="transcript" defaultSize="46%" minSize={360}>
        {transcript}
      </Panel>
      <Divider label="Resize the inspector" />
      <Panel id="inspector" defaultSize="32%" minSize={320}>
        {inspector}
      </Panel>
    </Group>
  );
}
