import { hashKey, type MutateOptions, type QueryClient, useMutation, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import { isRepeatedPress } from '../_lib/presses.ts';
import { hasStatus, send } from './client.ts';
import { isLive } from './refresh.ts';

const RESULT_MS = 10_000;

interface ChangeOptions<Reply = unknown> {
  /** What the action is about, such as an id or a query. Its error and result go when this changes. */
  about?: unknown;
  /** Runs when the server has agreed, before the page is read again. */
  onDone?: (reply: Reply) => unknown;
  /** The action adds or removes sessions, so the list that a replay steps through is read again too. */
  changesLists?: boolean;
  /** False when it changes nothing that the page shows. */
  refreshes?: boolean;
  /** How long the result stays. `Infinity` keeps it. */
  resultMs?: number;
  /** Actions that name the same queue are sent one by one, in order. Without one, a press while pending is ignored. */
  queue?: string;
  mutationKey?: string[];
}

export async function showChanges(client: QueryClient, { changesLists }: { changesLists?: boolean }): Promise<void> {
  const predicate: typeof isLive = (query) => isLive(query) || (changesLists === true && query.queryKey[0] === 'list');
  await client.invalidateQueries({ predicate });
}

/** An error holds until the reader types or starts another action, or until a server that was away answers. */
function useErrorExpiry(error: Error | null, forget: () => void): void {
  const client = useQueryClient();
  useEffect(() => {
    if (!error) return;
    window.addEventListener('input', forget);
    const stops = [
      () => window.removeEventListener('input', forget),
      client.getMutationCache().subscribe((event) => {
        if (event.type === 'updated' && event.action.type === 'success') forget();
      }),
      client.getQueryCache().subscribe((event) => {
        if (hasStatus(error, 0) && event.type === 'updated' && event.action.type === 'success') forget();
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [client, error, forget]);
}

/**
 * The hook behind every action. A double click or a held key sends once, it stays pending until the page shows the
 * change, and its error and result go when they may no longer be true.
 */
export function useChange<Input = void, Reply = unknown>(
  request: (input: Input) => Promise<Reply>,
  options: ChangeOptions<Reply> = {},
) {
  const { about, onDone, refreshes = true, resultMs = RESULT_MS, queue, mutationKey = [] } = options;
  const client = useQueryClient();
  // `isPending` shows only at the next render, which two quick presses can outrun.
  const sending = useRef(false);
  const { mutateAsync: _unguarded, ...mutation } = useMutation({
    // React Query forgets a mutation's error and result when its key changes.
    mutationKey: [...mutationKey, hashKey([about])],
    scope: queue === undefined ? undefined : { id: queue },
    // A reply may hold a secret, which must not outlive what shows it.
    gcTime: 0,
    mutationFn: (input: Input) => request(input),
    async onSuccess(reply) {
      await onDone?.(reply);
      if (refreshes) await showChanges(client, options);
    },
    onSettled() {
      sending.current = false;
    },
  });
  const { error, isSuccess, reset } = mutation;

  useErrorExpiry(error, reset);
  useEffect(() => {
    if (!isSuccess || resultMs === Infinity) return;
    const timer = setTimeout(reset, resultMs);
    return () => clearTimeout(timer);
  }, [isSuccess, resultMs, reset]);

  function mutate(input: Input, callbacks?: MutateOptions<Reply, Error, Input>): void {
    if (isRepeatedPress() || (sending.current && queue === undefined)) return;
    sending.current = true;
    mutation.mutate(input, callbacks);
  }
  return { ...mutation, mutate };
}

/** `useChange` for a request with no body. */
export function useAction(method: 'POST' | 'PUT' | 'DELETE', path: string, options: ChangeOptions = {}) {
  return useChange(() => send(method, path), { about: path, ...options });
}
