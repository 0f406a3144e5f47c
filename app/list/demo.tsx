import { FlaskConical } from 'lucide-react';
import { useMay } from '../_access/use-access.tsx';
import { useAction } from '../_api/use-action.ts';
import { countOf } from '../_lib/format.ts';
import { Button, TextButton } from '../_ui/button.tsx';
import { InlineError } from '../_ui/message.tsx';

const useDemo = (method: 'POST' | 'DELETE') => useAction(method, '/api/demo', { changesLists: true });

export function LoadDemo() {
  const load = useDemo('POST');
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3 rounded-xl border bg-surface p-4">
      <div className="min-w-60 flex-1">
        <h2 className="font-semibold text-base">No agent at hand?</h2>
        <p className="text-muted">Look around a week of made-up sessions. One click removes them again.</p>
        <InlineError error={load.error} />
      </div>
      <Button variant="primary" icon={FlaskConical} disabled={load.isPending} onClick={() => load.mutate()}>
        {load.isPending ? 'Loading the demo…' : 'Load the demo'}
      </Button>
    </div>
  );
}

/** Above the list: removes the demo's `count` sessions, or loads them when there are none. */
export function DemoControl({ count }: { count: number }) {
  const mayManage = useMay('manage');
  const load = useDemo('POST');
  const remove = useDemo('DELETE');
  const busy = (load.isPending && 'Loading the demo…') || (remove.isPending && 'Removing…');
  if (count === 0 && !mayManage) return null;
  return (
    <div className="flex items-center gap-2 text-muted text-xs max-sm:order-last max-sm:basis-full max-sm:pt-1">
      <InlineError error={load.error ?? remove.error} />
      <FlaskConical size={13} />
      {count > 0 && countOf(count, 'demo session')}
      {mayManage && (
        <TextButton
          className="h-6"
          title={count > 0 ? undefined : 'Adds a week of made-up sessions. One click removes them again'}
          disabled={busy !== false}
          onClick={() => (count > 0 ? remove : load).mutate()}
        >
          {busy || (count > 0 ? 'Remove the demo' : 'Load the demo')}
        </TextButton>
      )}
    </div>
  );
}
