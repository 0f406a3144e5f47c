import { useQuery } from '@tanstack/react-query';
import { Pencil, Plus } from 'lucide-react';
import type { JudgeStatus } from '../../lib/judges/api.ts';
import { IfMay } from '../_access/use-access.tsx';
import { Panel } from '../_charts/panel.tsx';
import { Button, IconButton } from '../_ui/button.tsx';
import { InlineError } from '../_ui/message.tsx';
import { Agreement } from './agreement.tsx';
import { JudgeDialog } from './judge-dialog.tsx';
import { JudgeRun } from './judge-run.tsx';
import { judgesQuery } from './queries.ts';

function JudgeCard({ status }: { status: JudgeStatus }) {
  const { judge } = status;
  return (
    <article aria-label={judge.name} className="mt-3 border-t pt-3">
      <div className="flex items-center justify-between gap-3">
        <div className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          <h3 className="truncate font-semibold">{judge.name}</h3>
          <p className="verbatim min-w-0 text-muted text-xs">
            {judge.model}, passes from {judge.passScore}
          </p>
        </div>
        <IfMay right="manage">
          <JudgeDialog judge={judge} trigger={<IconButton icon={Pencil} label={`Change ${judge.name}`} />} />
        </IfMay>
      </div>
      <p className="verbatim line-clamp-2 max-w-prose text-muted">{judge.rubric}</p>
      <div className="mt-3 grid gap-x-8 gap-y-4 lg:grid-cols-2">
        <JudgeRun status={status} />
        <Agreement status={status} />
      </div>
    </article>
  );
}

export function JudgesPanel() {
  const { data, error, isPending } = useQuery(judgesQuery);
  const takenNames = data?.judges.map(({ judge }) => judge.name);
  return (
    <Panel
      title="Judges"
      hint="Models that score whole sessions by your rubric, and how well each agrees with people's labels."
      action={
        <IfMay right="manage">
          <JudgeDialog takenNames={takenNames} trigger={<Button icon={Plus}>Add a judge</Button>} />
        </IfMay>
      }
    >
      <InlineError error={error} />
      {isPending && <p className="py-4 text-center text-muted">Loading judges…</p>}
      {data?.judges.length === 0 && (
        <p className="py-4 text-center text-muted">
          No judge yet. Add one for what no rule can check, such as tone or whether an answer is right.
        </p>
      )}
      {data?.judges.map((status) => (
        <JudgeCard key={status.judge.name} status={status} />
      ))}
    </Panel>
  );
}
