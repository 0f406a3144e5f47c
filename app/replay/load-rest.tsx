import { countOf } from '../_lib/format.ts';
import { TextButton } from '../_ui/button.tsx';

interface LoadRestProps {
  length?: number;
  error?: Error | null;
  loading: boolean;
  onLoad: () => void;
}

/** The offer to load a value that the server cut. */
export function LoadRest({ length, error, loading, onLoad }: LoadRestProps) {
  return (
    <p className="text-muted text-xs/6">
      {error?.message ?? 'Only the start is loaded.'}{' '}
      <TextButton disabled={loading} onClick={onLoad}>
        {loading ? 'Loading…' : `Load all ${length ? countOf(length, 'character') : 'of it'}`}
      </TextButton>
    </p>
  );
}
