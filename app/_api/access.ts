import { type QueryClient, queryOptions } from '@tanstack/react-query';
import type { Access } from '../../lib/api/access.ts';
import { fetchOk, hasStatus } from './client.ts';
import { settleProject } from './project.ts';

export const ACCESS_PATH = '/api/access';

export const accessQuery = queryOptions({
  queryKey: ['access'],
  async queryFn(): Promise<Access> {
    try {
      const access: Access = await (await fetchOk(ACCESS_PATH)).json();
      settleProject(access.grants);
      return access;
    } catch (error) {
      if (hasStatus(error, 401)) return { keysRequired: true, grants: [] };
      throw error;
    }
  },
  // Another tab may have signed in or out.
  refetchOnWindowFocus: 'always',
});

export const checkAccess = (client: QueryClient) =>
  client.invalidateQueries({ queryKey: accessQuery.queryKey }, { cancelRefetch: false });
