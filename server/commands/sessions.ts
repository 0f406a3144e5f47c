import { Command } from 'commander';
import type { SessionPage } from '../../lib/api/session.ts';
import { SORT_FIELDS } from '../../lib/vocabulary.ts';
import { flag, numberIn } from '../config.ts';
import { type Connection, type Target, withTargetFlags } from './connection.ts';
import { currentScreen, jsonFlag, print, printJson } from './output.ts';
import { queryOf, withReading } from './reading.ts';

interface Flags extends Target {
  sort: string;
  limit: number;
  json?: boolean;
}

const LARGEST_PAGE = 500;

async function listSessions(api: Connection, q: string, { sort, limit }: Flags): Promise<SessionPage> {
  let list: SessionPage = { sessions: [], nextCursor: '' };
  while (list.nextCursor !== null && list.sessions.length < limit) {
    const size = String(Math.min(limit - list.sessions.length, LARGEST_PAGE));
    const search = new URLSearchParams({ q, sort, limit: size, cursor: list.nextCursor });
    const page = await api.json<SessionPage>('GET', `/api/sessions?${search}`);
    list = { ...page, sessions: list.sessions.concat(page.sessions) };
  }
  return list;
}

export const sessionsCommand = withTargetFlags(new Command('sessions'))
  .description('list the sessions that match a query')
  .argument('[query...]', "such as 'outcome:failure cost:>0.05'")
  .allowUnknownOption()
  .addOption(flag('--sort <field>', `one of ${SORT_FIELDS.join(', ')}; - in front descends`).default('-started'))
  .addOption(flag('--limit <count>', 'the most sessions to list', numberIn(1, 100_000, true)).default(20))
  .addOption(jsonFlag('print {sessions, nextCursor}'))
  .action(async (words: string[], flags: Flags) => {
    const q = queryOf(words);
    const list = await withReading(flags, (api) => listSessions(api, q, flags));
    if (flags.json) {
      await printJson(list);
      return;
    }
    const { sessionTable } = await import('../../lib/render/session-table.ts');
    if (list.sessions.length === 0) console.error(q.trim() ? 'No session matches.' : 'There are no sessions yet.');
    else if (!(await print([sessionTable(list.sessions, currentScreen(), flags.sort.replace(/^-/, ''))]))) return;
    if (list.nextCursor) console.error('More sessions match. Raise --limit to see them.');
    if (list.notice) console.error(list.notice);
  });
