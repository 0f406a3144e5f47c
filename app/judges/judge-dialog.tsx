import { type FormEvent, type ReactNode, useState } from 'react';
import type { Judge } from '../../lib/api/settings.ts';
import { send } from '../_api/client.ts';
import { useAction, useChange } from '../_api/use-action.ts';
import { Button } from '../_ui/button.tsx';
import { Confirm } from '../_ui/confirm.tsx';
import { Dialog } from '../_ui/dialog.tsx';
import { Field, fieldsOf } from '../_ui/field.tsx';
import { InlineError } from '../_ui/message.tsx';
import { judgePath } from './queries.ts';

interface JudgeFormProps {
  /** The judge to change. Without one, a judge is added. */
  judge?: Judge;
  takenNames?: string[];
}

const LABELS = {
  name: 'Name',
  rubric: 'Rubric',
  model: 'Model',
  passScore: 'Pass score',
  maxUsd: 'Cap in US dollars',
  maxOutputTokens: 'Output limit',
  watch: 'Watch',
} satisfies Record<keyof Judge, string>;

async function saveJudge({ name, ...body }: Judge, takenNames: string[] = []): Promise<unknown> {
  if (takenNames.includes(name)) throw new Error(`There is already a judge ${name}. Choose another name.`);
  return send('PUT', judgePath(name), body);
}

/** The server's sentence opens with the key of the faulty field, which the form knows by its label. */
const labelled = (error: Error | null) =>
  error && new Error(error.message.replace(/^\w+(?= )/, (key) => LABELS[key as keyof Judge] ?? key));

function RemoveJudge({ name }: { name: string }) {
  const remove = useAction('DELETE', judgePath(name));
  return (
    <Confirm
      trigger={<Button className="mr-auto">Remove judge</Button>}
      title={`Remove ${name}?`}
      description="Its rubric is deleted, and any run is cancelled. Its scores stay, and pass from 0.5."
      verb="Remove"
      action={remove}
    />
  );
}

function JudgeForm({ judge, takenNames, onDone }: JudgeFormProps & { onDone: () => void }) {
  const save = useChange((changed: Judge) => saveJudge(changed, takenNames), { onDone });
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const field = fieldsOf(event.currentTarget);
    const numbers = {
      passScore: Number(field('passScore')),
      maxUsd: Number(field('maxUsd')),
      maxOutputTokens: field('maxOutputTokens') ? Number(field('maxOutputTokens')) : undefined,
    };
    const texts = {
      name: field('name'),
      rubric: field('rubric'),
      model: field('model'),
      watch: field('watch') || null,
    };
    save.mutate({ ...texts, ...numbers });
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Field
        label={LABELS.name}
        name="name"
        required
        readOnly={Boolean(judge)}
        defaultValue={judge?.name}
        placeholder="resolved"
      />
      <label className="flex flex-col gap-1">
        <span className="caption">{LABELS.rubric}</span>
        <textarea
          name="rubric"
          required
          defaultValue={judge?.rubric}
          placeholder="1 if the user's request was carried out, 0 if it was not."
          className="field min-h-20 py-1.5"
        />
      </label>
      <Field
        label={LABELS.model}
        name="model"
        required
        defaultValue={judge?.model}
        placeholder="openai:gpt-4o-mini"
        hint="openai:, anthropic: or google:, then its name. The key comes from the server's environment."
      />
      <div className="grid grid-cols-3 items-end gap-3">
        <Field
          label={LABELS.passScore}
          name="passScore"
          type="number"
          min={0}
          max={1}
          step="any"
          required
          defaultValue={judge?.passScore ?? 0.5}
        />
        <Field
          label={LABELS.maxUsd}
          name="maxUsd"
          type="number"
          min={0}
          step="any"
          required
          defaultValue={judge?.maxUsd ?? 1}
        />
        <Field
          label={LABELS.maxOutputTokens}
          name="maxOutputTokens"
          type="number"
          defaultValue={judge?.maxOutputTokens}
          placeholder="2000 tokens"
        />
      </div>
      <Field
        label={LABELS.watch}
        name="watch"
        defaultValue={judge?.watch === '' ? 'id:*' : (judge?.watch ?? '')}
        placeholder="agent:support"
        hint="Optional. Finished sessions that match are judged as they come, up to the cap each day."
      />
      <InlineError error={labelled(save.error)} />
      <div className="flex justify-end gap-2">
        {judge && <RemoveJudge name={judge.name} />}
        <Button type="submit" variant="primary" disabled={save.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}

export function JudgeDialog({ trigger, ...form }: JudgeFormProps & { trigger: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={trigger}
      title={form.judge ? 'Change the judge' : 'Add a judge'}
      description="The sessions that it judges are sent to the model's provider."
    >
      <JudgeForm {...form} onDone={() => setOpen(false)} />
    </Dialog>
  );
}
