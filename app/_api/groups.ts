import { queryOptions } from '@tanstack/react-query';
import type { Groups, KeyedFields } from '../../lib/api/reports.ts';
import { readerTimeZone } from '../_lib/format.ts';
import { get } from './client.ts';

export const groupsQuery = (by: string, q: string, limit?: number) =>
  queryOptions({
    queryKey: ['groups', by, q, limit],
    queryFn: () => get<Groups>('/api/groups', { by, q, limit, timeZone: readerTimeZone() }),
  });

export const keyedFieldsQuery = queryOptions({
  queryKey: ['keyed-fields'],
  queryFn: async () => (await get<KeyedFields>('/api/fields')).fields,
});
