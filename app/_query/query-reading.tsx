import clsx from 'clsx';
import { CircleAlert } from 'lucide-react';
import { useMemo } from 'react';
import { parseQuery, queryError } from '../../lib/query/parse.ts';
import { TextButton } from '../_ui/button.tsx';
import { mendedQuery, phraseQuery } from './offers.ts';
import { describeQuery } from './reading.ts';

interface QueryReadingProps {
  id: string;
  /** What the bar holds, which may be half typed. */
  text: string;
  /** Why it was refused, once it has been run. */
  error: string | null;
  onChoose: (q: string) => void;
}

/** The line under the query bar. It keeps its height while someone types, and grows only to show a refusal whole. */
export function QueryReading({ id, text, error, onChoose }: QueryReadingProps) {
  const { reading, mended, phrase } = useMemo(
    () => ({
      reading: queryError(text) ?? describeQuery(parseQuery(text)),
      mended: mendedQuery(text.trim()),
      phrase: phraseQuery(text.trim()),
    }),
    [text],
  );
  return (
    <div className="mt-1 flex min-h-5 items-start gap-x-3 pl-2.5 text-xs/5 max-sm:min-h-10 max-sm:has-[[role=alert]]:flex-wrap">
      {error ? (
        <p id={id} role="alert" className="verbatim flex min-w-0 gap-2 text-bad">
          <CircleAlert size={14} className="mt-0.75 shrink-0" />
          {error}
        </p>
      ) : (
        <p id={id} title={reading} className="wrap-anywhere line-clamp-2 min-w-0 text-muted sm:line-clamp-1">
          {reading}
        </p>
      )}
      <div className={clsx('flex shrink-0 gap-x-3 empty:hidden', !error && 'max-sm:flex-col')}>
        {mended && (
          <TextButton title={mended} onClick={() => onChoose(mended)}>
            <span className="block max-w-44 truncate xl:max-w-72">
              Use <span className="font-mono">{mended}</span>
            </span>
          </TextButton>
        )}
        {phrase && (
          <TextButton title={phrase} onClick={() => onChoose(phrase)}>
            Search as a phrase
          </TextButton>
        )}
      </div>
    </div>
  );
}
