import { X } from 'lucide-react';
import Link from 'next/link';
import { withParams } from '../_api/client.ts';
import { countOf, formatCount } from '../_lib/format.ts';
import { Button, IconButton } from '../_ui/button.tsx';
import { SessionsLink } from '../_ui/links.tsx';
import { type FileImport, isFinished, type Receipt } from './use-imports.ts';
import type { Leaving } from './use-leaving.ts';

const REJECTIONS_SHOWN = 20;

function Imported({ receipt }: { receipt: Receipt }) {
  const { format, sessions, query, experiment, notices, rejected, rejectedCount } = receipt;
  const count = countOf(sessions, 'session');
  return (
    <>
      <p className="text-muted">
        {query === null ? count : <SessionsLink q={query}>{count}</SessionsLink>} · {format}
      </p>
      {experiment !== null && (
        <p className="truncate text-muted">
          Experiment{' '}
          <Link
            href={withParams('/evals', { experiment })}
            prefetch={false}
            className="rounded-sm font-medium text-accent hover:underline"
          >
            {experiment}
          </Link>
        </p>
      )}
      {notices.map((notice) => (
        <p key={notice} className="verbatim mt-1 text-muted text-xs">
          {notice}
        </p>
      ))}
      {rejectedCount > 0 && (
        <details>
          <summary className="cursor-pointer text-warn">{countOf(rejectedCount, 'line')} left out</summary>
          {rejected.slice(0, REJECTIONS_SHOWN).map(({ line, message }) => (
            <p key={`${line} ${message}`} className="verbatim mt-1 text-muted text-xs">
              Line {line}: {message}
            </p>
          ))}
          {rejectedCount > REJECTIONS_SHOWN && (
            <p className="mt-1 text-muted text-xs">and {formatCount(rejectedCount - REJECTIONS_SHOWN)} more</p>
          )}
        </details>
      )}
    </>
  );
}

function Result({ name, progress }: Omit<FileImport, 'key'>) {
  switch (progress.stage) {
    case 'waiting':
      return <p className="text-muted">Waiting…</p>;
    case 'sending':
      return (
        <p className="flex items-center gap-2 text-muted">
          {progress.share < 1 ? 'Sending…' : 'Reading…'}
          <progress
            aria-label={`Importing ${name}`}
            value={progress.share < 1 ? progress.share : undefined}
            className="flex-1 accent-accent"
          />
        </p>
      );
    case 'done':
      return <Imported receipt={progress.receipt} />;
    case 'failed':
      return <p className="verbatim text-bad">{progress.message}</p>;
  }
}

function LeavingNotice({ leaving: { isBusy, leave, stay } }: { leaving: Leaving }) {
  return (
    <div role="status" className="flex items-center gap-2 border-t px-3 py-2">
      <p className="flex-1">
        {isBusy ? 'The project switches once these files are imported.' : 'Read the results before you switch project.'}
      </p>
      {!isBusy && <Button onClick={leave}>Switch</Button>}
      <Button onClick={stay}>Stay</Button>
    </div>
  );
}

interface ImportResultsProps {
  imports: FileImport[];
  leaving: Leaving | null;
  onClear: () => void;
}

export function ImportResults({ imports, leaving, onClear }: ImportResultsProps) {
  const finished = imports.filter(isFinished).length;
  const failed = imports.filter(({ progress }) => progress.stage === 'failed');
  // A failure at the end of a long list would be out of sight.
  const shown = [...failed, ...imports.filter((file) => !failed.includes(file))];
  return (
    <section
      aria-label="Imports"
      className="fixed right-4 bottom-4 z-40 flex max-h-[60vh] w-96 max-w-[calc(100vw-2rem)] flex-col rounded-xl border bg-surface shadow-lg"
    >
      <div className="flex items-center justify-between py-1.5 pr-1.5 pl-3">
        <h2 aria-live="polite" className="font-semibold">
          {finished < imports.length
            ? `Importing file ${finished + 1} of ${imports.length}…`
            : `Imported ${finished - failed.length} of ${countOf(imports.length, 'file')}`}
        </h2>
        <IconButton icon={X} label="Clear finished imports" disabled={finished === 0} onClick={onClear} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul tabIndex={0} className="overflow-y-auto -outline-offset-2">
        {shown.map(({ key, name, progress }) => (
          <li key={key} className="border-t px-3 py-2">
            <p className="truncate font-medium" title={name}>
              {name}
            </p>
            <Result name={name} progress={progress} />
          </li>
        ))}
      </ul>
      {leaving && <LeavingNotice leaving={leaving} />}
    </section>
  );
}
