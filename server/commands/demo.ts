import { Command } from 'commander';
import type { Config } from '../config.ts';
import { connect, findServer, type Target, withAccessFlags, withConnection } from './connection.ts';
import { serve, withServeFlags } from './serve.ts';

export const demoCommand = withAccessFlags(withServeFlags(new Command('demo')))
  .description('load demo sessions into the running server, or start one with them')
  .option('--remove', 'remove the demo sessions, and nothing else')
  .action(async (config: Config & Target & { remove?: boolean }) => {
    if (config.remove) {
      const { deleted } = await withConnection(config, (api) => api.json<{ deleted: number }>('DELETE', '/api/demo'));
      console.log(`Removed ${deleted} demo sessions.`);
      return;
    }
    const start = () => serve(config).then(({ localUrl, token }) => ({ url: localUrl, token }));
    const api = connect((await findServer(config)) ?? (await start()), config);
    const { sessions } = await api.json<{ sessions: number }>('POST', '/api/demo');
    console.log(`Loaded ${sessions} demo sessions: ${api.url}\nTo remove them: turnreel demo --remove`);
  });
