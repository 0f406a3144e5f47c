import { Command } from 'commander';
import type { SessionDetail, Turn } from '../../lib/api/session.ts';
import { invalid } from '../../lib/errors.ts';
import { flag, numberIn } from '../config.ts';
import { type Connection, type Target, withTargetFlags } from './connection.ts';
import { currentScreen, jsonFlag, print, printJson } from './output.ts';
import { withReading } from './reading.ts';

interface Flags extends Target {
  turn?: number;
  json?: boolean;
}

const readTurn = (api: Connection, path: string, index: number) => api.json<Turn>('GET', `${path}/turns/${index}`);

/** Every page of turns, and the whole of each turn that a page cut. */
async function readSession(api: Connection, path: string): Promise<SessionDetail> {
  const turns: Turn[] = [];
  for (let from = 1; ; ) {
    const page = await api.json<SessionDetail>('GET', `${path}?from=${from}`);
    for (const turn of page.turns) turns.push(turn.cut.length > 0 ? await readTurn(api, path, turn.index) : turn);
    if (page.nextFrom === null) return { ...page, turns };
    from = page.nextFrom;
  }
}

export const showCommand = withTargetFlags(new Command('show'))
  .description('print a session, turn by turn')
  .argument('<id>', 'a session id, or one of its trace ids')
  .addOption(flag('--turn <number>', 'only this turn, with nothing cut', numberIn(1, 1e9, true)))
  .addOption(jsonFlag('print the whole session or turn as JSON'))
  .action(async (id: string, flags: Flags) => {
    if (id === '') throw invalid('The id is empty. "turnreel sessions" lists the ids.');
    const path = `/api/sessions/${encodeURIComponent(id)}`;
    const found = await withReading<SessionDetail | Turn>(flags, (api) =>
      flags.turn ? readTurn(api, path, flags.turn) : readSession(api, path),
    );
    if (flags.json) {
      await printJson(found);
      return;
    }
    const { sessionAsText, turnAsText } = await import('../../lib/render/session-text.ts');
    await print(['session' in found ? sessionAsText(found, currentScreen()) : turnAsText(found, currentScreen())]);
  });
