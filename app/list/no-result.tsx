import { useQuery } from '@tanstack/react-query';
import type { SessionPage } from '../../lib/api/session.ts';
import { get } from '../_api/client.ts';
import { useListView } from '../_api/routes.ts';
import { Button } from '../_ui/button.tsx';
import { Message } from '../_ui/message.tsx';

/** Stands for the list when the query found nothing, or was refused. */
export function NoResult({ refusal, onReset }: { refusal?: string; onReset: () => void }) {
  const [{ q }, setView] = useListView();
  const { data } = useQuery({
    queryKey: ['did-you-mean', q],
    queryFn: () => get<SessionPage>('/api/sessions', { q, limit: 1 }),
    enabled: !refusal,
  });
  const offers = data?.didYouMean ?? [];
  return (
    <Message
      title={refusal ? 'This search cannot be run' : 'No session matches'}
      action={
        <div className="flex flex-wrap justify-center gap-2">
          {offers.map(({ term, query }) => (
            <Button key={term} onClick={() => setView({ q: query })}>
              Use <span className="max-w-64 truncate font-mono">{term}</span>
            </Button>
          ))}
          <Button onClick={onReset}>Show all sessions</Button>
        </div>
      }
    >
      {refusal ?? (offers.length > 0 ? 'Try a value that is in use.' : 'Remove a filter or widen the time range.')}
    </Message>
  );
}
