import { useSearchParams } from 'next/navigation';
import { withParams } from '../_api/client.ts';
import { listHref, useListView } from '../_api/routes.ts';
import { useCallView } from '../tools/view.ts';

/** The list that the session was opened from: Tool calls if the address says so, else Sessions. */
export function useOrigin() {
  const [sessions] = useListView();
  const [calls] = useCallView();
  if (useSearchParams().get('from') !== 'tools')
    return { sessions, href: listHref(sessions), backLabel: 'Back to sessions' };
  const href = withParams('/tools', { q: calls.q, tool: calls.tool, failed: calls.failed ? 'true' : null });
  return { sessions, calls, href, backLabel: 'Back to tool calls' };
}
