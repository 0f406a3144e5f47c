import { useQuery } from '@tanstack/react-query';
import { Split } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Summary, Turn } from '../../lib/api/session.ts';
import { findParting, type Parting } from '../../lib/evals/parting.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { anyOf, fieldTerm } from '../../lib/query/write.ts';
import { hasPassed } from '../../lib/vocabulary.ts';
import { listHeadQuery } from '../_api/queries.ts';
import { countOf, formatCount } from '../_lib/format.ts';
import { TextButton } from '../_ui/button.tsx';
import { Cost, TokenTotal } from '../_ui/figures.tsx';
import { Callout, Failure, Loading } from '../_ui/message.tsx';
import { styleOf } from '../_ui/outcome.tsx';
import { Picker } from '../_ui/picker.tsx';
import { TrialTurn } from './trial-turn.tsx';
import { useEvalsView, wholeSessionQuery } from './view.ts';

const TURNS_AT_A_TIME = 30;

const WITHOUT_A_TURN = {
  unknown: 'Where they part cannot be told: some of their content is not stored or was cut short, and the rest agrees.',
  outcome: 'Their turns are the same, but their outcomes differ.',
};
const AT_A_TURN = {
  calls: 'From there on, their tool calls differ.',
  failedCall: 'They make the same call, and it fails in only one of them.',
  modelError: 'A model call fails in only one of them.',
  recovery: 'A model call has failed in both, and only one of them goes on.',
  results: 'They make the same call, but the tool answers differently.',
  words: 'They make the same calls, but what is said differs.',
};

const turnAfter = ([left, right]: Parting['before']) =>
  left === right ? `turn ${left + 1}` : `turn ${left + 1} of the first and ${right + 1} of the second`;

function partingInWords({ cause, before, beforeOtherCalls }: Parting, summaryOnly: boolean): string {
  if (!cause) return 'They never part: their calls, results, words and outcomes are the same.';
  if (cause === 'unknown' || cause === 'outcome') return WITHOUT_A_TURN[cause];
  return [
    `They part at ${turnAfter(before)}.`,
    AT_A_TURN[cause],
    beforeOtherCalls && `Their calls differ from ${turnAfter(beforeOtherCalls)}.`,
    summaryOnly && 'Some content is not stored, so they may have parted earlier.',
  ]
    .filter(Boolean)
    .join(' ');
}

const hasError = ({ modelCall, toolCalls }: Turn) => modelCall?.error || toolCalls.some(({ error }) => error !== null);

function Ending({ session }: { session: Summary }) {
  const { outcome, problem } = session;
  const { label, text } = styleOf(session);
  if (outcome === 'running') return 'Still running.';
  return (
    <>
      The session ends here: <span className={`font-medium ${text}`}>{label}</span>
      {!hasPassed(session) && problem && <span className="verbatim block">{problem.ending ?? problem.message}</span>}
    </>
  );
}

const trialName = ({ experiment, trial, id, outcome, failed }: Summary) =>
  `${experiment ?? 'no experiment'}, ${trial === null ? id : `trial ${trial}`}: ${styleOf({ outcome, failed }).label}`;

function TrialPicker({ side, session }: { side: 'left' | 'right'; session: Summary }) {
  const [{ experiment, against }, setView] = useEvalsView();
  const names = [session.experiment, experiment, against].flatMap((name) =>
    name ? fieldTerm('experiment', name) : [],
  );
  const task = session.taskId === null ? fieldTerm('id', session.id) : fieldTerm('task', session.taskId);
  const { data } = useQuery(listHeadQuery({ q: narrowQuery(task, names.length > 0 && anyOf(names)), sort: 'started' }));
  const trials = [session, ...(data?.sessions ?? []).filter(({ id }) => id !== session.id)];
  const options = trials
    .map((trial) => ({ value: trial.id, label: trialName(trial) }))
    .sort((a, b) => a.label.localeCompare(b.label, 'en', { numeric: true }));
  return (
    <Picker
      label={side === 'left' ? 'First trial' : 'Second trial'}
      options={options}
      chosen={session.id}
      onChoose={(id) => setView({ [side]: id })}
    />
  );
}

interface SideProps {
  side: 'left' | 'right';
  session: Summary;
  turns: Turn[];
  before: number;
}

function Side({ side, session, turns, before }: SideProps) {
  const [showsEarlier, setShowsEarlier] = useState(false);
  const [count, setCount] = useState(TURNS_AT_A_TIME);
  const { icon: Icon, text } = styleOf(session);
  const earlierErrors = turns.slice(0, before).filter(hasError).length;
  const later = turns.length - before - count;
  return (
    <section
      aria-label={side === 'left' ? 'First session' : 'Second session'}
      className="min-w-0 rounded-lg border bg-surface *:px-4"
    >
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 py-3">
        <Icon size={16} className={`-mr-2 ${text}`} />
        <TrialPicker side={side} session={session} />
        <span className="flex gap-3 text-muted text-xs">
          <span>{countOf(session.turnCount, 'turn')}</span>
          <TokenTotal tokens={session.tokens} unit=" tokens" partial={session.tokensPartial} />
          <Cost usd={session.costUsd} partial={session.costPartial} />
        </span>
      </div>
      {before > 0 && (
        <div className="border-t py-2 text-xs">
          <TextButton aria-expanded={showsEarlier} onClick={() => setShowsEarlier(!showsEarlier)}>
            {showsEarlier ? 'Hide' : 'Show'} {countOf(before, 'earlier turn')}
          </TextButton>
          {earlierErrors > 0 && <span className="ml-2 text-bad">{formatCount(earlierErrors)} with an error</span>}
        </div>
      )}
      {turns.slice(showsEarlier ? 0 : before, before + count).map((turn) => (
        <TrialTurn key={turn.id} sessionId={session.id} turn={turn} />
      ))}
      {later > 0 ? (
        <div className="border-t py-2 text-xs">
          <TextButton onClick={() => setCount(count + TURNS_AT_A_TIME)}>
            Show more ({countOf(later, 'turn')} left)
          </TextButton>
        </div>
      ) : (
        <p className="border-t py-2 text-muted text-xs">
          <Ending session={session} />
        </p>
      )}
    </section>
  );
}

export function SideBySide() {
  const [view] = useEvalsView();
  const left = useQuery(wholeSessionQuery(view.left));
  const right = useQuery(wholeSessionQuery(view.right));
  const parting = useMemo(() => left.data && right.data && findParting(left.data, right.data), [left.data, right.data]);
  const failed = [left, right].find(({ error }) => error);
  if (failed?.error)
    return <Failure title="A session could not be loaded" error={failed.error} retry={failed.refetch} />;
  if (!left.data || !right.data || !parting) return <Loading>Loading both sessions…</Loading>;
  const { taskId, title } = left.data.session;
  const summaryOnly = [...left.data.turns, ...right.data.turns].some(({ sampledOut }) => sampledOut);
  return (
    <>
      <p className="verbatim">
        {taskId !== null && <span className="mr-2 font-medium">Task {taskId}</span>}
        <span className="text-muted">{title}</span>
      </p>
      <Callout tone="accent" icon={Split}>
        {partingInWords(parting, summaryOnly)}
      </Callout>
      <div className="grid items-start gap-3 md:grid-cols-2">
        <Side side="left" {...left.data} before={parting.before[0]} />
        <Side side="right" {...right.data} before={parting.before[1]} />
      </div>
    </>
  );
}
