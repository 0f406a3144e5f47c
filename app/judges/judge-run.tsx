import { Play, Square, TriangleAlert } from 'lucide-react';
import type { FormEvent } from 'react';
import type { JudgeStatus } from '../../lib/judges/api.ts';
import { describeRun, sessionsHandled } from '../../lib/judges/wording.ts';
import { IfMay } from '../_access/use-access.tsx';
import { send, withParams } from '../_api/client.ts';
import { useAction, useChange } from '../_api/use-action.ts';
import { Meter } from '../_charts/meter.tsx';
import { countOf, formatCost, formatCount } from '../_lib/format.ts';
import { Button } from '../_ui/button.tsx';
import { Field, fieldsOf } from '../_ui/field.tsx';
import { SessionLink, SessionsLink } from '../_ui/links.tsx';
import { Callout, InlineError } from '../_ui/message.tsx';
import { judgePath } from './queries.ts';

function Problem({ children }: { children?: string | null }) {
  return (
    children && (
      <Callout tone="warn" icon={TriangleAlert}>
        {children}
      </Callout>
    )
  );
}

function Errors({ errorCount, errors }: JudgeStatus) {
  if (errorCount === 0) return null;
  return (
    <details>
      <summary className="cursor-pointer rounded-sm font-medium text-bad">
        Could not score {countOf(errorCount, 'session')}
      </summary>
      <ul aria-label="Latest errors" className="mt-1">
        {errors.map(({ sessionId, message }) => (
          <li key={sessionId} className="border-t py-1.5">
            <SessionLink id={sessionId} />
            <p className="verbatim text-muted">{message}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Scores({ scored, failing, queries }: JudgeStatus) {
  if (scored === 0) return <p className="text-muted">No session has a score by this rubric and model yet.</p>;
  return (
    <p className="tabular-nums">
      <SessionsLink q={queries.scored}>{countOf(scored, 'session')} scored</SessionsLink> by this rubric,{' '}
      <SessionsLink q={queries.failing}>{formatCount(failing)} under the pass score</SessionsLink>.
    </p>
  );
}

export function JudgeRun({ status }: { status: JudgeStatus }) {
  const { judge, run, spentTodayUsd, watchProblem } = status;
  const path = judgePath(judge.name, '/run');
  const start = useChange((q: string) => send('POST', withParams(path, { q })), { about: judge });
  const cancel = useAction('DELETE', path);
  const running = run?.state === 'running';
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    if (!running) start.mutate(fieldsOf(event.currentTarget)('q'));
  };
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <IfMay right="manage">
        <form onSubmit={submit} className="flex items-end gap-2">
          <Field
            label="Sessions to judge"
            name="q"
            defaultValue={run?.query}
            placeholder="All, or a query such as started:>-1d"
            className="flex-1"
          />
          <Button
            type="submit"
            icon={Play}
            aria-disabled={running || start.isPending}
            className="aria-disabled:opacity-45"
          >
            Run
          </Button>
          {running && (
            <Button icon={Square} onClick={() => cancel.mutate()}>
              Cancel
            </Button>
          )}
        </form>
      </IfMay>
      <InlineError error={start.error ?? cancel.error} />
      {running && <Meter value={sessionsHandled(run)} of={run.total} />}
      <output aria-label="Progress" className="text-muted tabular-nums">
        {run ? describeRun(run) : `A run spends at most ${formatCost(judge.maxUsd)}, and skips what is already scored.`}
      </output>
      <Problem>{run?.problem}</Problem>
      {judge.watch !== null && (
        <p className="verbatim text-muted">
          Watching <SessionsLink q={judge.watch}>{judge.watch || 'every session'}</SessionsLink>:{' '}
          {formatCost(spentTodayUsd)} of {formatCost(judge.maxUsd)} spent today.
        </p>
      )}
      <Problem>{watchProblem}</Problem>
      <Errors {...status} />
      <Scores {...status} />
    </div>
  );
}
