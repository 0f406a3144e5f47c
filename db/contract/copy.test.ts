import { expect, test } from 'vitest';
import { AlertRule } from '../../lib/alerts/api.ts';
import { Judge } from '../../lib/api/settings.ts';
import { tempFolder } from '../../test/folders.ts';
import { plain } from '../../test/records.ts';
import { openStore, POSTGRES } from '../../test/store.ts';
import { copyStore } from '../lifecycle/copy.ts';
import { getSetting, setSetting } from '../settings.ts';

const alert = (name) => ({
  project: 'default',
  name,
  rule: AlertRule.parse({ above: 1 }),
  webhookUrl: 'http://localhost/',
});

const JUDGE = { project: 'default', kind: 'judge', name: 'j' };
const REVIEW = { project: 'default', kind: 'review', name: '' };

const controlOf = ({ reader }) =>
  Promise.all([
    reader.getSettings('default'),
    reader.getJob(JUDGE),
    reader.listAlerts('default'),
    reader.getJob(REVIEW),
  ]);

test.runIf(POSTGRES)('a copy has the settings, judges, alerts and review, and can be added to', async () => {
  const source = openStore({}, tempFolder(), { databaseUrl: undefined, archiveUrl: undefined });
  const { writer } = source;
  await source.records(plain('s', { response: 'marmalade' }));
  await writer.updateSettings('default', { prices: [{ model: 'm', input: 1, output: 2 }] });
  await writer.putJudge('default', Judge.parse({ name: 'j', rubric: 'Good?', model: 'openai:m' }));
  await writer.saveJob({ ...(await writer.getJob(JUDGE)), cancellations: 3 });
  await writer.saveJob({ ...(await writer.getJob(REVIEW)), state: { error: 'No key', refused: true } });
  await writer.addAlert(alert('a'));
  const from = (await source.opened).context;
  await setSetting(from.db, 'archiveFolder', 'file:///elsewhere');

  const target = openStore();
  const to = (await target.opened).context;
  const { counts } = await copyStore(from, to, () => {});
  expect(counts).toMatchObject({ sessions: 1, projects: 1, judges: 1, alerts: 1 });
  expect(await controlOf(target)).toEqual(await controlOf(source));
  expect(await getSetting(to.db, 'archiveFolder')).not.toBe('file:///elsewhere');
  expect(await target.writer.addAlert(alert('b'))).toMatchObject({ key: 2 });
  await target.reindexed();
  expect(await target.ids('marmalade')).toEqual(['s']);
});
