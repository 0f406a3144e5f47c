'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useEffect, useState } from 'react';
import { checkAccess, followAccessChanges } from '../_api/access.ts';
import { hasStatus } from '../_api/client.ts';
import { watchPresses } from '../_lib/presses.ts';

function createClient() {
  const onError = (error: Error) => {
    if (hasStatus(error, 401)) checkAccess(client);
  };
  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      // The server is often on this machine, so being offline is no reason to wait. Data goes stale when it says so.
      queries: {
        networkMode: 'always',
        staleTime: Infinity,
        retry: (tries, error) => tries < 2 && hasStatus(error, 503),
      },
      mutations: { networkMode: 'always' },
    },
  });
  return client;
}

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(createClient);
  useEffect(() => {
    const watching = new AbortController();
    watchPresses(watching.signal);
    followAccessChanges(client, watching.signal);
    return () => watching.abort();
  }, [client]);
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>{children}</NuqsAdapter>
    </QueryClientProvider>
  );
}
