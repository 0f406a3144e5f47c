import { ROLE_MEANINGS } from '../../lib/access.ts';
import type { Key } from '../../lib/api/access.ts';
import { send } from '../_api/client.ts';
import { Badge } from '../_ui/badge.tsx';
import { Button } from '../_ui/button.tsx';
import { Dialog, DialogClose } from '../_ui/dialog.tsx';
import { FigureTable } from '../_ui/figure-table.tsx';
import { LocalTime } from '../_ui/figures.tsx';
import { InlineError } from '../_ui/message.tsx';
import { KEYS_PATH, useKeyChange } from './queries.ts';

function Revoke({ id, name, isOwn }: Pick<Key, 'id' | 'name'> & { isOwn: boolean }) {
  const revoke = useKeyChange(() => send('DELETE', `${KEYS_PATH}/${id}`));
  const effect = isOwn
    ? 'You are signed in with it, and will need another key to get back in.'
    : 'Whatever uses it is refused at once.';
  return (
    <Dialog
      trigger={<Button aria-label={`Revoke ${name ?? id}`}>Revoke</Button>}
      title="Revoke this key?"
      description={`${effect} This cannot be undone.`}
    >
      <p className="verbatim mb-4 rounded-lg border bg-page px-3 py-2">
        {name && <span className="mr-2 font-medium">{name}</span>}
        <span className="font-mono text-muted text-xs">trk_{id}_…</span>
      </p>
      <InlineError error={revoke.error} />
      <div className="flex justify-end gap-2">
        <DialogClose asChild>
          <Button>Cancel</Button>
        </DialogClose>
        <Button variant="danger" disabled={revoke.isPending} onClick={() => revoke.mutate(undefined)}>
          Revoke
        </Button>
      </div>
    </Dialog>
  );
}

const HEADINGS = { Key: '', Role: 'w-18 sm:w-28', Created: 'w-36 max-sm:hidden', Status: 'w-21 text-right sm:w-40' };

/** Keys in use come first, the newest on top. */
export function KeyTable({ keys, ownId }: { keys: Key[]; ownId: string | null }) {
  const rows = keys.toReversed().sort((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null));
  return (
    <FigureTable label="Keys" headings={HEADINGS}>
      {rows.map(({ id, name, role, createdAt, revokedAt }) => (
        <tr key={id} className={revokedAt ? 'text-muted' : undefined}>
          <td>
            <div className="flex items-center gap-2">
              <span title={name ?? undefined} className={name ? 'truncate font-medium normal-nums' : 'text-muted'}>
                {name ?? 'Unnamed'}
              </span>
              {id === ownId && <Badge tone="accent">yours</Badge>}
            </div>
            <div className="truncate font-mono text-muted text-xs">trk_{id}_…</div>
          </td>
          <td>
            <Badge title={ROLE_MEANINGS[role]}>{role}</Badge>
          </td>
          <td className="text-muted max-sm:hidden">
            <LocalTime iso={createdAt} />
          </td>
          <td className="text-right">
            {revokedAt ? (
              <>
                Revoked <LocalTime iso={revokedAt} precision="day" />
              </>
            ) : (
              <>
                <span className="mr-3 text-muted max-sm:hidden">Active</span>
                <Revoke id={id} name={name} isOwn={id === ownId} />
              </>
            )}
          </td>
        </tr>
      ))}
    </FigureTable>
  );
}
