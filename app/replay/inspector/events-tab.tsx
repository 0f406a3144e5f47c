import { useQuery } from '@tanstack/react-query';
import type { RawEvents } from '../../../lib/api/inspection.ts';
import { asText } from '../../_content/json.ts';
import { JsonTree } from '../../_content/json-tree.tsx';
import { countOf } from '../../_lib/format.ts';
import { TextButton } from '../../_ui/button.tsx';
import { CopyButton } from '../../_ui/copy-button.tsx';
import { Failure, Loading, Message } from '../../_ui/message.tsx';
import { useInspector } from '../use-inspector.ts';
import { eventsQuery } from './queries.ts';

/** The most events that the server gives in one reply. */
const MOST_EVENTS = 100;

function RawEvent({ id, event, asSent, cut }: RawEvents['events'][number]) {
  return (
    <li className="border-t pr-2.5 pb-2.5">
      <div className="flex items-center justify-between gap-2 pl-4">
        <span className="truncate font-mono text-muted text-xs/8" title={id}>
          {id}
        </span>
        <CopyButton label="Copy event" text={() => asSent ?? asText(event)} />
      </div>
      <div className="pl-2">
        <JsonTree value={asSent ?? event} />
      </div>
      {cut && (
        <p className="pl-4 text-muted text-xs/6">Texts over 64 KB are cut. Download the session for all of it.</p>
      )}
    </li>
  );
}

/** `turn` is absent in a session that has none. */
export function EventsTab({ sessionId, turn }: { sessionId: string; turn?: number }) {
  const [{ event }, show] = useInspector();
  const { data, error, refetch } = useQuery(eventsQuery(sessionId, event === null ? { turn } : { event }));
  if (!data && error) return <Failure title="The events could not be read" error={error} retry={refetch} />;
  if (!data) return <Loading>Reading the events…</Loading>;
  const { events } = data;
  const scope = turn === undefined ? 'the session' : `turn ${turn}`;
  const count = `${events.length === MOST_EVENTS ? 'The first ' : ''}${countOf(events.length, 'event')}`;
  return (
    <div className="min-h-0 flex-auto overflow-y-auto">
      <div className="flex items-center justify-between px-4 py-2">
        <h3 className="font-semibold">{event === null ? `${count} of ${scope}` : 'One event'}</h3>
        {event !== null && (
          <TextButton className="text-xs" onClick={() => show({ event: null })}>
            Show all of {scope}
          </TextButton>
        )}
      </div>
      {events.length === 0 && <Message title="No events">They are not stored, or have been replaced.</Message>}
      <ol>
        {events.map((stored) => (
          <RawEvent key={stored.id} {...stored} />
        ))}
      </ol>
    </div>
  );
}
