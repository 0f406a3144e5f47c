import type { Changes } from '../../lib/api/reports.ts';
import { inProject } from './client.ts';

const RETRY_MS = 1000;
const REOPEN_MS = 200;

interface Listener {
  onChanges: (sessionIds: Changes['sessionIds']) => void;
  onConnected: (connected: boolean) => void;
}

/**
 * Follows the server's changes until the returned function is called. A browser allows six connections to a host,
 * so a hidden tab gives its own up and catches up when it is shown.
 */
export function followChanges({ onChanges, onConnected }: Listener): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let revision: number | undefined;

  function close() {
    clearTimeout(retry);
    source?.close();
  }

  function connect() {
    close();
    if (document.hidden) return;
    source = new EventSource(inProject('/api/live'));
    source.onmessage = ({ data }) => {
      const changes: Changes = JSON.parse(data);
      onConnected(true);
      if (changes.revision !== revision) onChanges(changes.sessionIds);
      revision = changes.revision;
    };
    // The browser's own retry gives up for good on an error status, such as a proxy's 502 during a restart.
    source.onerror = () => {
      close();
      // The server also ends a stream to check its key again, so only a failure to reopen it means that it is away.
      const wasOpen = revision !== undefined;
      // A server restarted on other data may repeat a revision.
      revision = undefined;
      if (!wasOpen) onConnected(false);
      retry = setTimeout(connect, wasOpen ? REOPEN_MS : RETRY_MS);
    };
  }

  connect();
  document.addEventListener('visibilitychange', connect);
  return () => {
    document.removeEventListener('visibilitychange', connect);
    close();
  };
}
