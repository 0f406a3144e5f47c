import { TextButton } from './button.tsx';

interface ListFooterProps {
  /** Shown in place of the text, when more rows could not be loaded. */
  error?: Error | null;
  retry?: () => void;
  children: string;
}

export function ListFooter({ error, retry, children }: ListFooterProps) {
  return (
    <p className="px-4 py-2.5 text-center text-muted text-xs">
      {error ? (
        <>
          {error.message} <TextButton onClick={() => retry?.()}>Try again</TextButton>
        </>
      ) : (
        children
      )}
    </p>
  );
}
