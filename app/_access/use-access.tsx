import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { may, type Right } from '../../lib/access.ts';
import { accessQuery } from '../_api/access.ts';
import { shownProject } from '../_api/project.ts';

/** `grant` is that of the project on show, and is missing while signed out of it. */
export function useAccess() {
  const { data, error, refetch } = useQuery(accessQuery);
  const { keysRequired = false, grants = [] } = data ?? {};
  const grant = grants.find(({ project }) => project === shownProject());
  return { known: data !== undefined, keysRequired, grants, grant, error, refetch };
}

export function useMay(right: Right): boolean {
  const { grant } = useAccess();
  return grant !== undefined && may(grant.role, right);
}

/** Leaves out controls that the server would refuse. */
export function IfMay({ right, children }: { right: Right; children: ReactNode }) {
  return useMay(right) && children;
}
