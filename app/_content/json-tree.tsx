import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { use, useMemo, useState } from 'react';
import { countOf, formatCount } from '../_lib/format.ts';
import { TextButton } from '../_ui/button.tsx';
import { AsSent } from './as-sent.ts';
import { FoldedText } from './folded-text.tsx';
import { fieldsWithImages } from './images.ts';
import { asText, decodeJson, entriesOf, isContainer, preview } from './json.ts';
import { holdsMatch, Sought, useHoldsMatch } from './sought.ts';

const FIRST_MEMBERS = 30;
const MORE_MEMBERS = 500;
/** A branch starts open when it is this small and this near the top. */
const OPEN_MEMBERS = 8;
const OPEN_DEPTH = 2;

const isBranch = (value: unknown): value is object => isContainer(value) && entriesOf(value).length > 0;

function Leaf({ value, quoted }: { value: unknown; quoted: boolean }) {
  if (typeof value !== 'string') return <span className="text-accent">{preview(value)}</span>;
  return <FoldedText text={quoted || value === '' ? `"${value}"` : value} />;
}

function Members({ container, depth }: { container: object; depth: number }) {
  const [limit, setLimit] = useState(FIRST_MEMBERS);
  const members = useMemo(
    () => fieldsWithImages(container).map(([name, value], position) => ({ name, value, position })),
    [container],
  );
  const sought = use(Sought);
  const shown = useMemo(() => {
    const matching = sought ? members.slice(limit).filter(({ name, value }) => holdsMatch(value, sought, name)) : [];
    return [...members.slice(0, limit), ...matching.slice(0, FIRST_MEMBERS)];
  }, [members, limit, sought]);
  return (
    <ul>
      {shown.map(({ name, value, position }) => (
        <Member key={position} name={name} sent={value} depth={depth} />
      ))}
      {members.length > shown.length && (
        <li className="pl-4">
          <TextButton onClick={() => setLimit(limit + MORE_MEMBERS)}>
            Show more ({formatCount(members.length - shown.length)} left)
          </TextButton>
        </li>
      )}
    </ul>
  );
}

function Member({ name, sent, depth }: { name: string; sent: unknown; depth: number }) {
  const value = useMemo(() => decodeJson(sent), [sent]);
  const [chosen, setOpen] = useState<boolean>();
  const matches = useHoldsMatch(value);
  if (!isBranch(value)) {
    return (
      <li data-phrase className="flex flex-wrap gap-x-2 pl-4">
        <span className="verbatim text-muted">{name}:</span>
        <Leaf value={sent} quoted />
      </li>
    );
  }
  const size = entriesOf(value).length;
  const open = chosen ?? (matches || (depth < OPEN_DEPTH && size <= OPEN_MEMBERS));
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full touch:min-h-11 items-center rounded-sm text-left text-muted hover:text-ink"
      >
        <ChevronRight size={12} className={clsx('mr-1 shrink-0', open && 'rotate-90')} />
        <span className="truncate">
          {name}:{' '}
          <span className="font-sans">
            {countOf(size, Array.isArray(value) ? 'item' : 'field')}
            {typeof sent === 'string' && ', JSON in a string'}
          </span>
          {!open && <span className="ml-2 text-ink">{preview(value)}</span>}
        </span>
      </button>
      {open && (
        <div className="ml-1.5 border-l pl-1.5">
          <Members container={value} depth={depth + 1} />
        </div>
      )}
    </li>
  );
}

/** Any value from a trace: JSON, also inside a string, as a folding tree, and other text as it came. */
export function JsonTree({ value: sent }: { value: unknown }) {
  const asSent = use(AsSent);
  const value = useMemo(() => (asSent ? asText(sent) : decodeJson(sent)), [sent, asSent]);
  return (
    <div className="min-w-0 font-mono text-xs leading-5">
      {isBranch(value) ? <Members container={value} depth={1} /> : <Leaf value={value} quoted={false} />}
    </div>
  );
}
