import { TriangleAlert } from 'lucide-react';
import type { FormEvent } from 'react';
import { ROLE_MEANINGS } from '../../lib/access.ts';
import type { CreatedKey } from '../../lib/api/access.ts';
import { ROLES } from '../../lib/vocabulary.ts';
import { send } from '../_api/client.ts';
import { Button } from '../_ui/button.tsx';
import { CopyButton } from '../_ui/copy-button.tsx';
import { Dialog, DialogClose } from '../_ui/dialog.tsx';
import { Field, fieldsOf } from '../_ui/field.tsx';
import { Callout, InlineError } from '../_ui/message.tsx';
import { KEYS_PATH, useKeyChange } from './queries.ts';

function RoleChoice() {
  return (
    <fieldset>
      <legend className="caption mb-1">Role</legend>
      <div className="divide-y overflow-hidden rounded-lg border">
        {ROLES.map((role) => (
          <label key={role} className="flex cursor-pointer items-center gap-3 px-3 py-1.5 has-checked:bg-accent-tint">
            <input type="radio" name="role" value={role} defaultChecked={role === 'ingest'} className="accent-accent" />
            <span>
              <span className="block font-medium">{role}</span>
              <span className="block text-muted text-xs">{ROLE_MEANINGS[role]}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function Secret({ secret }: { secret: string }) {
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-2 rounded-lg border bg-page py-2 pr-2 pl-3">
        <output aria-label="The new key" className="min-w-0 flex-1 select-all break-all font-mono text-xs/5">
          {secret}
        </output>
        <CopyButton label="Copy the key" text={() => secret} />
      </div>
      <p className="text-muted text-xs/5">
        Programs send it as <code className="whitespace-nowrap font-mono text-ink">Authorization: Bearer KEY</code>.
      </p>
      <DialogClose asChild>
        <Button variant="primary" className="self-end">
          Done
        </Button>
      </DialogClose>
    </div>
  );
}

export function CreateKey({ isFirst, onClose }: { isFirst: boolean; onClose: () => void }) {
  const { mutate, data, error, isPending } = useKeyChange(
    async (wish: object): Promise<CreatedKey> => (await send('POST', KEYS_PATH, wish)).json(),
  );
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const field = fieldsOf(event.currentTarget);
    mutate({ name: field('name'), role: isFirst ? 'admin' : field('role') });
  };
  // Closing while the key is being made would lose it.
  const dialog = { open: true, onOpenChange: () => isPending || onClose() };
  if (data) {
    return (
      <Dialog
        key="made"
        {...dialog}
        insistent
        title="Copy your key"
        description="Only its hash is stored, so it cannot be shown again."
      >
        <Secret secret={data.secret} />
      </Dialog>
    );
  }
  return (
    <Dialog
      {...dialog}
      title={isFirst ? 'Create the first key' : 'Create a key'}
      description={
        isFirst ? 'It is an admin key, and this browser is signed in with it.' : 'Give each agent or person their own.'
      }
    >
      <form onSubmit={submit} className="flex flex-col gap-3">
        <Field label="Name" name="name" maxLength={100} placeholder="Who or what uses it" />
        {isFirst ? (
          <Callout tone="warn" icon={TriangleAlert}>
            From then on every request needs a key. Agents that send now are refused until they have one.
          </Callout>
        ) : (
          <RoleChoice />
        )}
        <InlineError error={error} />
        <div className="flex justify-end gap-2">
          <DialogClose asChild>
            <Button>Cancel</Button>
          </DialogClose>
          <Button type="submit" variant="primary" disabled={isPending}>
            Create
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
