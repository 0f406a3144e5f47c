import type { Storage } from '../../lib/api/reports.ts';
import { sumOf } from '../../lib/collections.ts';
import { TIERS } from '../../lib/vocabulary.ts';
import { sessionsHref } from '../_api/routes.ts';
import { Meter } from '../_charts/meter.tsx';
import { Panel } from '../_charts/panel.tsx';
import { Tile, Tiles } from '../_charts/tiles.tsx';
import { formatBytes, formatCount, formatPercent } from '../_lib/format.ts';
import { TIER_MEANINGS } from '../_lib/words.ts';

const TIER_NAMES = { held: 'Held', hot: 'Hot', cold: 'Cold', dropped: 'Dropped' };

export function Tiers({ tiers }: Storage) {
  return (
    <Tiles label="Tiers" className="lg:grid-cols-4">
      {TIERS.map((tier) => (
        <Tile key={tier} label={TIER_NAMES[tier]} href={sessionsHref(`tier:${tier}`)} detail={TIER_MEANINGS[tier]}>
          {formatCount(tiers[tier].sessions)}{' '}
          <span className="font-normal text-muted text-sm tracking-normal max-sm:block">
            {tiers[tier].sessions === 1 ? 'session' : 'sessions'} · {formatBytes(tiers[tier].bytes)}
          </span>
        </Tile>
      ))}
    </Tiles>
  );
}

export function Sizes({ tiers, receivedBytes, databaseBytes, archiveBytes }: Storage) {
  const stored = sumOf(Object.values(tiers), ({ bytes }) => bytes);
  const share =
    stored > 0 && stored < receivedBytes ? `: ${formatPercent(stored / receivedBytes)} of what was received` : '';
  const sizes = [
    {
      label: 'Received',
      bytes: receivedBytes,
      colour: 'var(--color-neutral-mark)',
      note: 'All ever sent or imported, uncompressed',
    },
    { label: 'Stored', bytes: stored, note: `Sessions' content, compressed${share}` },
    {
      label: 'On disk',
      bytes: databaseBytes + archiveBytes,
      note: `Of all projects: database ${formatBytes(databaseBytes)} with indexes, archive ${formatBytes(archiveBytes)}`,
    },
  ];
  const largest = Math.max(...sizes.map(({ bytes }) => bytes));
  return (
    <Panel title="Received and stored">
      <ul className="flex flex-col gap-2.5 pb-1">
        {sizes.map(({ label, bytes, colour, note }) => (
          <li key={label} className="grid grid-cols-[1fr_auto] items-baseline gap-x-3 gap-y-1">
            <span className="font-medium">{label}</span>{' '}
            <span className="font-medium tabular-nums">{formatBytes(bytes)}</span>
            <Meter value={bytes} of={largest} colour={colour} className="col-span-full" />
            <span className="col-span-full text-muted text-xs">{note}</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
