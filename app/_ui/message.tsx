import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TINTS, type Tone } from './badge.tsx';
import { Button, TextButton } from './button.tsx';

/** Fills the place of content that is not there, and says what to do next. */
export function Message({ title, children, action }: { title: string; children: ReactNode; action?: ReactNode }) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1 px-4 py-20 text-center">
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="verbatim text-muted">{children}</p>
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

interface FailureProps {
  title: string;
  error: Error;
  retry: () => void;
}

export function Failure({ title, error, retry }: FailureProps) {
  return (
    <Message title={title} action={<Button onClick={() => retry()}>Try again</Button>}>
      {error.message}
    </Message>
  );
}

/** `Failure` for a small part of a page. */
export function InlineFailure({ title, error, retry }: FailureProps) {
  return (
    <p role="alert" className="verbatim text-muted">
      <span className="font-medium text-bad">{title}.</span> {error.message}{' '}
      <TextButton onClick={() => retry()}>Try again</TextButton>
    </p>
  );
}

export function Loading({ children }: { children: string }) {
  return (
    <p role="status" className="px-4 py-20 text-center text-muted">
      {children}
    </p>
  );
}

export function Callout({ tone, icon: Icon, children }: { tone: Tone; icon: LucideIcon; children: ReactNode }) {
  return (
    <div className={clsx('flex gap-2 rounded-md px-2.5 py-1.5', TINTS[tone])}>
      <Icon size={14} className="mt-0.75 shrink-0" />
      <div className="verbatim min-w-0 flex-1">{children}</div>
    </div>
  );
}

export function InlineError({ error }: { error: Error | null }) {
  return (
    error && (
      <p role="alert" className="text-bad">
        {error.message}
      </p>
    )
  );
}
