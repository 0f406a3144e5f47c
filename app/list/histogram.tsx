import { useQuery } from '@tanstack/react-query';
import { Bar, BarChart, ReferenceLine, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import type { Histogram } from '../../lib/api/figures.ts';
import { narrowQuery } from '../../lib/query/edit.ts';
import { startedBetween } from '../../lib/query/write.ts';
import { DAY, MINUTE } from '../../lib/units.ts';
import { histogramQuery } from '../_api/queries.ts';
import { formatCount, formatTick, formatTimeSpan, type TimeStyle } from '../_lib/format.ts';
import type { FilterProps } from '../_query/filters.ts';
import { InlineFailure } from '../_ui/message.tsx';
import { OUTCOME_ORDER, OUTCOME_STYLES, OutcomeLabel } from '../_ui/outcome.tsx';

type Bucket = Histogram['buckets'][number];

/** A bar has a least height, so that one session is visible beside hundreds. */
const LEAST_BAR_HEIGHT = 2;

function timeStyleFor(bucketMs: number): TimeStyle {
  if (bucketMs < MINUTE) return 'second';
  return bucketMs < DAY ? 'minute' : 'day';
}

function BucketTip({ bucket, style }: { bucket: Bucket | undefined; style: TimeStyle }) {
  if (!bucket) return null;
  return (
    <div className="whitespace-nowrap rounded-lg border bg-surface px-2.5 py-2 text-xs/5 shadow-lg">
      <p className="font-medium">{formatTimeSpan(bucket.start, bucket.end, style)}</p>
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

function Bars({ buckets, bucketMs, q, onChange }: Histogram & FilterProps) {
  const style = timeStyleFor(bucketMs);
  const pauses = buckets.filter(({ folded }) => folded);
  // A time of day alone would not say which side of a long pause a bar is on.
  const tickStyle = style === 'second' && pauses.length > 0 ? 'minute' : style;

  const narrowTo = (bucket: Bucket | undefined) => {
    if (bucket?.sessions) onChange(narrowQuery(q, startedBetween(Date.parse(bucket.start), Date.parse(bucket.end))));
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
          ticks={buckets.filter(({ folded }) => !folded).map(({ start }) => start)}
          minTickGap={72}
          interval="preserveStartEnd"
          tickLine={false}
          tickSize={4}
          stroke="var(--color-line-strong)"
          tick={{ fill: 'var(--color-muted)', fontSize: 11 }}
          tickFormatter={(start: string) => formatTick(start, tickStyle)}
        />
        {pauses.map(({ start }) => (
          <ReferenceLine key={start} x={start} stroke="var(--color-muted)" strokeDasharray="2 3" />
        ))}
        <YAxis hide domain={[0, 'dataMax']} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: 'var(--color-sunken)' }}
          wrapperStyle={{ zIndex: 25 }}
          content={({ label }) => <BucketTip bucket={buckets.find((bucket) => bucket.start === label)} style={style} />}
        />
        {OUTCOME_ORDER.map((outcome) => (
          <Bar
            key={outcome}
            dataKey={`outcomes.${outcome}`}
            stackId="sessions"
            fill={OUTCOME_STYLES[outcome].fill}
            minPointSize={(_top, n) => (buckets[n]?.outcomes[outcome] ? LEAST_BAR_HEIGHT : 0)}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
    </ResponsiveContainer>
  );
}

export function SessionHistogram(props: FilterProps) {
  const { data, error, refetch } = useQuery(histogramQuery(props.q));
  if (!data) return error && <InlineFailure title="The chart could not be loaded" error={error} retry={refetch} />;
  return (
    <div role="img" aria-label="Sessions over time, by outcome" className="h-full">
      <Bars {...data} {...props} />
    </div>
  );
}
