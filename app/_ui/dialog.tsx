import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { IconButton } from './button.tsx';

interface DialogProps extends Radix.DialogProps {
  trigger?: ReactNode;
  title: string;
  description: string;
  /** A stray click outside does not close it. */
  insistent?: boolean;
}

export const DialogClose = Radix.Close;

export function Dialog({ trigger, title, description, insistent, children, ...rest }: DialogProps) {
  return (
    <Radix.Root {...rest}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onInteractOutside={(event) => insistent && event.preventDefault()}
          className="fixed inset-x-4 top-[14dvh] z-50 mx-auto max-h-[76dvh] max-w-md overflow-y-auto rounded-xl border bg-surface p-5 shadow-xl"
        >
          <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
          <Radix.Description className="mt-1 mb-4 text-muted">{description}</Radix.Description>
          {children}
          <Radix.Close asChild>
            <IconButton icon={X} label="Close" className="absolute top-4 right-4" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
