import { Command } from 'commander';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { DEFAULT_FAILED_WHEN } from '../../lib/query/project-queries.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import { type Target, withConnection, withTargetFlags } from './connection.ts';

interface Flags extends Target {
  failedWhen?: string;
  keepWhen?: string;
}

export const settingsCommand = withTargetFlags(new Command('settings'))
  .description('show or set which sessions count as failed, and which more to keep')
  .option('--failed-when <query>', 'the sessions that count as failed; an empty query restores the default')
  .option('--keep-when <query>', 'more sessions to keep; an empty query for none')
  .action(async (flags: Flags) => {
    const changes = {
      ...(flags.failedWhen !== undefined && { failedWhen: flags.failedWhen.trim() || DEFAULT_FAILED_WHEN }),
      ...(flags.keepWhen !== undefined && { keepWhen: flags.keepWhen.trim() || null }),
    };
    const { failedWhen, keepWhen } = await withConnection(flags, async (api) => {
      if (Object.keys(changes).length > 0) await api.send('PATCH', '/api/settings', changes);
      return api.json<ProjectSettings>('GET', '/api/settings');
    });
    console.log(escapeControls(`Failed when: ${failedWhen}\nKeep when: ${keepWhen ?? '(not set)'}`));
  });
