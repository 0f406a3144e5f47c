import { queryOptions, useMutation, useQueryClient } from '@tanstack/react-query';
import type { KeyList } from '../../lib/api/access.ts';
import { accessQuery, KEY_CHANGE } from '../_api/access.ts';
import { get } from '../_api/client.ts';

export const KEYS_PATH = '/api/keys';

export const keysQuery = queryOptions({ queryKey: ['keys'], queryFn: () => get<KeyList>(KEYS_PATH), staleTime: 0 });

/** A change of keys may be one to the browser's own access: the first key signs it in, and a revocation out. */
export function useKeyChange<Wish, Reply>(mutationFn: (wish: Wish) => Promise<Reply>) {
  const client = useQueryClient();
  const onSuccess = () =>
    Promise.all([accessQuery, keysQuery].map(({ queryKey }) => client.invalidateQueries({ queryKey })));
  // The reply holds a key, which must not outlive its dialog.
  return useMutation({ mutationKey: KEY_CHANGE, mutationFn, onSuccess, gcTime: 0 });
}
