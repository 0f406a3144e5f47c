import { FlaskConical } from 'lucide-react';
import { IfMay } from '../_access/use-access.tsx';
import { useAction } from '../_api/use-action.ts';
import { countOf } from '../_lib/format.ts';
import { Button, TextButton } from '../_ui/button.tsx';
import { InlineError } from '../_ui/message.tsx';

export function LoadDemo() {
  const load = useAction('POST', '/api/demo', { changesLists: true });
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

export function RemoveDemo({ count }: { count: number }) {
  const remove = useAction('DELETE', '/api/demo', { changesLists: true });
  return (
    <div className="flex items-center gap-2 text-muted text-xs">
      <InlineError error={remove.error} />
      <FlaskConical size={13} />
      {countOf(count, 'demo session')}
      <IfMay right="manage">
        <TextButton className="h-6" disabled={remove.isPending} onClick={() => remove.mutate()}>
          {remove.isPending ? 'Removing…' : 'Remove the demo'}
        </TextButton>
      </IfMay>
    </div>
  );
}
