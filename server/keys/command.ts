import { Command } from 'commander';
import type { CreatedKey, Key, KeyList, NewKey } from '../../lib/api/access.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import { ROLES } from '../../lib/vocabulary.ts';
import { idOfKey } from '../auth/secrets.ts';
import { type Target, withConnection, withTargetFlags } from '../commands/connection.ts';
import { jsonFlag, print, printJson } from '../commands/output.ts';
import { withStored } from '../commands/reading.ts';
import { flag } from '../config.ts';

function keyTable(keys: Key[]): string[] {
  const day = (time: string | null) => time?.slice(0, 10) ?? '-';
  const rows = [
    ['ID', 'PROJECT', 'ROLE', 'CREATED', 'REVOKED', 'NAME'],
    ...keys.map((key) => [key.id, key.project, key.role, day(key.createdAt), day(key.revokedAt), key.name ?? '']),
  ];
  const width = (column: number) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => `${escapeControls(line(row).trimEnd())}\n`);
}

const create = withTargetFlags(new Command('create'))
  .description('make a key and print it, this once; from the first key on, every request needs one')
  .addOption(flag('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
  .option('--name <text>', 'who or what uses it')
  .action(async (flags: Target & NewKey) => {
    const wanted = { role: flags.role, name: flags.name };
    const { key, secret } = await withConnection(flags, (api) => api.send<CreatedKey>('POST', '/api/keys', wanted));
    console.log(secret);
    if (process.stderr.isTTY)
      console.error(`Made ${key.role} key ${key.id} for the project ${key.project}. It cannot be shown again.`);
  });

const list = withTargetFlags(new Command('list'))
  .description('list the keys of every project, or of --project')
  .addOption(jsonFlag('print {keys}'))
  .action(async (flags: Target & { json?: boolean }) => {
    const all = await withStored(flags, (api) => api.json<KeyList>('GET', '/api/keys'));
    const keys = all.keys.filter(({ project }) => project === (flags.project ?? project));
    if (flags.json) await printJson({ keys });
    else if (keys.length > 0) await print(keyTable(keys));
    else console.error('There is no key. "turnreel keys create --role admin" makes one.');
  });

const revoke = withTargetFlags(new Command('revoke'))
  .description('revoke a key, for good')
  .argument('<id>', 'its id, or the key itself')
  .action(async (idOrKey: string, flags: Target) => {
    const id = idOfKey(idOrKey.trim()) ?? idOrKey;
    await withStored(flags, (api) => api.json('DELETE', `/api/keys/${encodeURIComponent(id)}`));
    console.log(`Revoked ${id}.`);
  });

export const keysCommand = new Command('keys')
  .description('make, list and revoke access keys')
  .addCommand(list, { isDefault: true })
  .addCommand(create)
  .addCommand(revoke);
