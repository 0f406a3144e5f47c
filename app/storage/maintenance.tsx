import { BrushCleaning } from 'lucide-react';
import type { MaintenanceReport } from '../../lib/api/figures.ts';
import { send } from '../_api/client.ts';
import { useChange } from '../_api/use-action.ts';
import { formatCount } from '../_lib/format.ts';
import { Button } from '../_ui/button.tsx';
import { InlineError } from '../_ui/message.tsx';

function describe({ problems, ...report }: MaintenanceReport): string {
  const done = Object.entries(report).flatMap(([verb, count]) => (count > 0 ? `${formatCount(count)} ${verb}` : []));
  if (problems.length > 0) return `Not finished: ${[...done, 'see the problem below'].join(', ')}.`;
  return done.length > 0 ? `Done: ${done.join(', ')}.` : 'Done. No session was due.';
}

export function Maintenance() {
  const { mutate, data, error, isPending } = useChange(
    async (): Promise<MaintenanceReport> => (await send('POST', '/api/maintenance')).json(),
    { changesLists: true },
  );
  return (
    <div className="flex items-center gap-3 max-lg:flex-row-reverse">
      <InlineError error={error} />
      <output aria-label="Maintenance" className="text-muted">
        {isPending ? 'Running…' : data && describe(data)}
      </output>
      <Button
        icon={BrushCleaning}
        title="Do now what is due anyway: verdicts, archiving and deletions"
        aria-disabled={isPending}
        className="aria-disabled:opacity-45"
        onClick={() => mutate()}
      >
        Run maintenance
      </Button>
    </div>
  );
}
