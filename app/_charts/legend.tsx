import Link from 'next/link';
import type { ReactNode } from 'react';
import { type ChartData, formatMark, type Series } from './series.ts';

export function SeriesName({ series: { label, colour } }: { series: Pick<Series, 'label' | 'colour'> }) {
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />
      <span className="max-w-48 truncate" title={label}>
        {label}
      </span>
    </span>
  );
}

const ENTRY = 'flex h-6 items-center gap-1.5 rounded px-1.5 touch:h-11';

export function LegendEntry({ href, children }: { href: string | null; children: ReactNode }) {
  return (
    <li className="min-w-0">
      {href === null ? (
        <span className={ENTRY}>{children}</span>
      ) : (
        <Link href={href} prefetch={false} className={`${ENTRY} hover:bg-sunken`}>
          {children}
        </Link>
      )}
    </li>
  );
}

/** Each series with its total. `children` are further entries, for what cannot be drawn. */
export function Legend({ data, children }: { data: ChartData; children?: ReactNode }) {
  return (
    <ul aria-label="Legend" className="-mx-1.5 mt-1.5 flex min-h-6 flex-wrap gap-x-1 text-xs">
      {data.series.map((own) => (
        <LegendEntry key={own.key} href={own.total.href}>
          <SeriesName series={own} />{' '}
          <span className="whitespace-nowrap text-muted tabular-nums">{formatMark(data, own.total)}</span>
        </LegendEntry>
      ))}
      {children}
    </ul>
  );
}
