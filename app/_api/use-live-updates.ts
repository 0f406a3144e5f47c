import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { checkAccess } from './access.ts';
import { followChanges } from './change-stream.ts';
import { paceChanges } from './pace-changes.ts';
import { refresh } from './refresh.ts';

const CLOCK = {
  now: () => performance.now(),
  sleep: (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms)),
};

/** Keeps every live query current while the tab is visible. Mounted once, by the shell. */
export function useLiveUpdates(): { connected: boolean } {
  const client = useQueryClient();
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let latest = true;
    return followChanges({
      onChanges: paceChanges((changed) => refresh(client, changed), CLOCK),
      async onConnected(isOpen) {
        latest = isOpen;
        // A stream cannot tell a refused key from a server that is away.
        if (!isOpen) await checkAccess(client);
        setConnected(latest);
      },
    });
  }, [client]);
  return { connected };
}
