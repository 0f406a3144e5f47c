import clsx from 'clsx';
import type { ComponentProps } from 'react';

/** Goes around what `keepPreviousData` left of the last query, so that it does not pass for the answer to this one. */
export function Updating({ when, className, children, ...rest }: ComponentProps<'div'> & { when: boolean }) {
  // The short delay keeps a quick answer from flashing.
  return (
    <div
      aria-busy={when}
      className={clsx('relative', when && '*:not-last:opacity-35 *:transition-opacity *:delay-150', className)}
      {...rest}
    >
      {children}
      {when && (
        <p className="absolute inset-x-0 top-10 z-20 mx-auto w-fit rounded-md border bg-surface px-3 py-1 text-muted starting:opacity-0 shadow-md">
          Updating…
        </p>
      )}
    </div>
  );
}
