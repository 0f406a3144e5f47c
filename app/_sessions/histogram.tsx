import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Bar, BarChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import type { Histogram } from '../../lib/api/figures.ts';
import { DAY, MINUTE } from '../../lib/units.ts';
import { histogramQuery } from '../_api/queries.ts';
import { formatCount, formatTime } from '../_lib/format.ts';
import { type FilterProps, queryTime, withRange } from '../_query/filters.ts';
import { OUTCOME_ORDER, OUTCOME_STYLES, OutcomeLabel } from '../_ui/outcome.tsx';

type Bucket = Histogram['buckets'][number];

const endOf = (bucket: Bucket, bucketMs: number) => queryTime(Date.parse(bucket.start) + bucketMs);

function BucketTip({ bucket, bucketMs }: { bucket: Bucket | undefined; bucketMs: number }) {
  if (!bucket) return null;
  const style = bucketMs < MINUTE ? 'second' : 'minute';
  return (
    <div className="whitespace-nowrap rounded-lg border bg-surface px-2.5 py-2 text-xs/5 shadow-lg">
      <p className="font-medium">
        {formatTime(bucket.start, style)} – {formatTime(endOf(bucket, bucketMs), style)}
      </p>
      {OUTCOME_ORDER.filter((outcome) => bucket.outcomes[outcome] > 0).map((outcome) => (
        <p key={outcome} className="flex justify-between gap-4 tabular-nums">
          <OutcomeLabel outcome={outcome} />
          {formatCount(bucket.outcomes[outcome])}
        </p>
      ))}
      <p className="text-muted">{bucket.sessions > 0 ? 'Click to narrow to this time' : 'No sessions'}</p>
    </div>
  );
}

export function SessionHistogram({ q, onChange }: FilterProps) {
  const { data, error } = useQuery({ ...histogramQuery(q), placeholderData: keepPreviousData });
  if (!data) return error && <p className="text-muted">The chart could not be loaded.</p>;
  const { buckets, bucketMs } = data;
  const tickStyle = bucketMs < MINUTE ? 'second' : bucketMs < DAY ? 'minute' : 'day';

  const narrowTo = (bucket: Bucket | undefined) => {
    if (!bucket?.sessions) return;
    onChange(withRange(q, 'started', { from: queryTime(Date.parse(bucket.start)), to: endOf(bucket, bucketMs) }));
  };

  return (
    <ResponsiveContainer>
      <BarChart
        data={buckets}
        margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
        barCategoryGap="12%"
        maxBarSize={40}
        accessibilityLayer={false}
        style={{ cursor: 'pointer' }}
        className="**:outline-none"
        onClick={({ activeLabel }) => narrowTo(buckets.find((bucket) => bucket.start === activeLabel))}
      >
        <XAxis
          dataKey="start"
          height={20}
          minTickGap={72}
          interval="preserveStart"
          tickLine={false}
          tickSize={4}
          stroke="var(--color-line-strong)"
          tick={{ fill: 'var(--color-muted)', fontSize: 11 }}
          tickFormatter={(start: string) => formatTime(start, tickStyle)}
        />
        <YAxis hide domain={[0, 'dataMax']} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-sunken)' }}
          wrapperStyle={{ zIndex: 25 }}
          content={({ label }) => (
            <BucketTip bucket={buckets.find((bucket) => bucket.start === label)} bucketMs={bucketMs} />
          )}
        />
        {OUTCOME_ORDER.map((outcome) => (
          <Bar
            key={outcome}
            dataKey={`outcomes.${outcome}`}
            stackId="sessions"
            fill={OUTCOME_STYLES[outcome].fill}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
    </ResponsiveContainer>
  );
}
