import clsx from 'clsx';
import type { TurnContext } from '../../../lib/api/inspection.ts';
import { sumOf } from '../../../lib/collections.ts';
import { countOf, formatCompact, formatCount } from '../../_lib/format.ts';

/** Shades of one colour: red, amber and green have other meanings on this page. */
const FILLS = new Map([
  ['system', 'bg-muted'],
  ['tool definitions', 'bg-neutral-mark'],
  ['user', 'bg-ink'],
  ['assistant', 'bg-accent'],
  ['tool', 'bg-accent-mark'],
]);
const fillOf = (role: string) => FILLS.get(role) ?? 'bg-line-strong';
const NEAR_LIMIT = 0.8;

const percent = (share: number) => (share < 0.01 ? '<1%' : `${Math.round(share * 100)}%`);

export function ContextTotal({ context: { inputTokens, contextWindow, sizeByRole } }: { context: TurnContext }) {
  const characters = sumOf(Object.values(sizeByRole), (size) => size);
  if (!inputTokens) {
    return characters > 0 && <p className="text-muted text-xs">{countOf(characters, 'character')}, no token count</p>;
  }
  const share = contextWindow ? inputTokens / contextWindow : 0;
  return (
    <p className="text-muted text-xs tabular-nums">
      <span className="font-medium text-ink">{formatCount(inputTokens)} tokens</span>
      {' · '}
      <span className={clsx(share >= NEAR_LIMIT && 'font-medium text-warn')}>
        {contextWindow ? `${percent(share)} of the ${formatCompact(contextWindow)} limit` : 'limit unknown'}
      </span>
    </p>
  );
}

export function SizeByRole({ sizes }: { sizes: TurnContext['sizeByRole'] }) {
  const roles = Object.entries(sizes).filter(([, size]) => size > 0);
  const total = sumOf(roles, ([, size]) => size);
  if (total === 0) return null;
  return (
    <div>
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full">
        {roles.map(([role, size]) => (
          <span key={role} className={clsx('min-w-0.5', fillOf(role))} style={{ flex: `${size} 1 0` }} />
        ))}
      </div>
      <ul aria-label="Size by role" className="mt-1.5 flex flex-wrap gap-x-3 gap-y-0.5 text-muted text-xs">
        {roles.map(([role, size]) => (
          <li key={role} title={countOf(size, 'character')} className="flex max-w-full items-center gap-1">
            <span className={clsx('size-2 shrink-0 rounded-xs', fillOf(role))} />
            <span className="truncate">{role}</span>{' '}
            <span className="text-ink tabular-nums">{percent(size / total)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
