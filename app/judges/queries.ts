import { queryOptions } from '@tanstack/react-query';
import type { Calibration, JudgeList, JudgeStatus } from '../../lib/judges/api.ts';
import { get } from '../_api/client.ts';

const KEY = 'judges';
const POLL_MS = 5000;
const POLL_MS_PER_SESSION = 25;

export const judgePath = (name: string, rest = '') => `/api/judges/${encodeURIComponent(name)}${rest}`;

export const judgesQuery = queryOptions({
  queryKey: [KEY, 'list'],
  queryFn: () => get<JudgeList>('/api/judges'),
  refetchInterval: ({ state }) => (state.data?.judges.some(({ run }) => run?.state === 'running') ? 500 : POLL_MS),
});

const sessionsRead = (found?: Calibration) => (found ? found.compared + found.unscored + found.unread.sessions : 0);

/** It opens every session that people rated, so the more there are, the less often it is read again. */
export const calibrationQuery = ({ judge, run }: JudgeStatus, q: string, label: string) =>
  queryOptions({
    queryKey: [KEY, 'calibration', judge, run?.state === 'running' ? null : run?.startedAt, q, label],
    queryFn: () => get<Calibration>(judgePath(judge.name, '/calibration'), { q, label }),
    staleTime: 0,
    meta: { live: false },
    refetchInterval: ({ state }) => POLL_MS + POLL_MS_PER_SESSION * sessionsRead(state.data),
  });
