import { type FormEvent, type ReactNode, useState } from 'react';
import type { Judge } from '../../../lib/api/settings.ts';
import { send } from '../../_api/client.ts';
import { Button } from '../../_ui/button.tsx';
import { Dialog } from '../../_ui/dialog.tsx';
import { Field, fieldsOf } from '../../_ui/field.tsx';
import { InlineError } from '../../_ui/message.tsx';
import { judgePath, useJudgeChange } from './queries.ts';

interface JudgeFormProps {
  /** The judge to change. Without one, a judge is added. */
  judge?: Judge;
  takenNames?: string[];
}

function JudgeForm({ judge, takenNames, onDone }: JudgeFormProps & { onDone: () => void }) {
  const save = useJudgeChange(async ({ name, ...body }: Judge) => {
    if (takenNames?.includes(name)) throw new Error(`There is already a judge ${name}. Choose another name.`);
    return send('PUT', judgePath(name), body);
  });
  const remove = useJudgeChange((name: string) => send('DELETE', judgePath(name)));
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const field = fieldsOf(event.currentTarget);
    const numbers = { passScore: Number(field('passScore')), maxUsd: Number(field('maxUsd')) };
    const texts = {
      name: field('name'),
      rubric: field('rubric'),
      model: field('model'),
      watch: field('watch') || null,
    };
    save.mutate({ ...texts, ...numbers }, { onSuccess: onDone });
  };
  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <Field
        label="Name"
        name="name"
        required
        readOnly={Boolean(judge)}
        defaultValue={judge?.name}
        placeholder="resolved"
      />
      <label className="flex flex-col gap-1">
        <span className="caption">Rubric</span>
        <textarea
          name="rubric"
          required
          defaultValue={judge?.rubric}
          placeholder="1 if the user's request was carried out, 0 if it was not."
          className="field min-h-20 py-1.5"
        />
      </label>
      <Field
        label="Model"
        name="model"
        required
        defaultValue={judge?.model}
        placeholder="openai:gpt-4o-mini"
        hint="openai:, anthropic: or google:, then its name. The key comes from the server's environment."
      />
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="Pass score"
          name="passScore"
          type="number"
          min={0}
          max={1}
          step="any"
          required
          defaultValue={judge?.passScore ?? 0.5}
        />
        <Field
          label="Cap in US dollars"
          name="maxUsd"
          type="number"
          min={0}
          step="any"
          required
          defaultValue={judge?.maxUsd ?? 1}
        />
      </div>
      <Field
        label="Watch"
        name="watch"
        defaultValue={judge?.watch === '' ? 'id:*' : (judge?.watch ?? '')}
        placeholder="agent:support"
        hint="Optional. Finished sessions that match are judged as they come, up to the cap each day."
      />
      <InlineError error={save.error ?? remove.error} />
      <div className="flex justify-end gap-2">
        {judge && (
          <Button className="mr-auto" disabled={remove.isPending} onClick={() => remove.mutate(judge.name)}>
            Remove judge
          </Button>
        )}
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
