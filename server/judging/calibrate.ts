import type { Store } from '../../db/store.ts';
import type { Calibration } from '../../lib/api/judges.ts';
import type { Judge } from '../../lib/api/settings.ts';
import { calibrate, type Opinions, opinionsOf } from '../../lib/judging/calibration.ts';
import { narrowed, readTraits, readWhole } from '../read-sessions.ts';

/** Each has to be opened, since only a session knows who gave its feedback. */
const MOST_READ = 2000;

export async function calibrateJudge(
  store: Pick<Store, 'sessions' | 'reports'>,
  project: string,
  judge: Judge,
  { q, label }: { q: string; label?: string },
): Promise<Calibration> {
  const rated = narrowed(q, 'feedback:negative OR feedback:positive OR feedback:unread');
  const { sessions, more } = await readTraits(store, project, rated, MOST_READ);
  const opinions: Opinions[] = [];
  for (const { id } of sessions) {
    const detail = await readWhole(store, project, id);
    if (detail) opinions.push(opinionsOf(detail, judge, label));
  }
  return { ...calibrate(opinions), more };
}
