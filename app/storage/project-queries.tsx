import { useQuery } from '@tanstack/react-query';
import type { FormEvent } from 'react';
import type { ProjectSettings } from '../../lib/api/settings.ts';
import { DEFAULT_FAILED_WHEN } from '../../lib/query/project-queries.ts';
import { useMay } from '../_access/use-access.tsx';
import { send } from '../_api/client.ts';
import { settingsQuery } from '../_api/queries.ts';
import { useChange } from '../_api/use-action.ts';
import { Panel } from '../_charts/panel.tsx';
import { Button } from '../_ui/button.tsx';
import { Field, fieldsOf } from '../_ui/field.tsx';
import { InlineError } from '../_ui/message.tsx';

export function ProjectQueries() {
  const { data: settings } = useQuery(settingsQuery);
  const mayChange = useMay('manage');
  const save = useChange((changes: Partial<ProjectSettings>) => send('PATCH', '/api/settings', changes));
  if (!settings) return null;
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const field = fieldsOf(event.currentTarget);
    save.mutate({ failedWhen: field('failedWhen') || DEFAULT_FAILED_WHEN, keepWhen: field('keepWhen') || null });
  }
  const { failedWhen, keepWhen } = settings;
  return (
    <Panel title="This project's queries" hint="Sessions that match either of them keep their content.">
      <form onSubmit={submit} className="flex flex-col gap-3 [&_input]:font-mono [&_input]:text-xs">
        <Field
          key={failedWhen}
          name="failedWhen"
          label="A session has failed when"
          defaultValue={failedWhen}
          readOnly={!mayChange}
          hint="It applies to every stored session. Leave it empty for the default."
        />
        <Field
          key={`keep ${keepWhen}`}
          name="keepWhen"
          label="Also keep a session when"
          defaultValue={keepWhen ?? ''}
          placeholder="meta.plan:enterprise"
          readOnly={!mayChange}
        />
        <InlineError error={save.error} />
        {mayChange && (
          <div className="flex items-center justify-end gap-3">
            {save.isSuccess && (
              <p role="status" className="text-muted">
                Saved.
              </p>
            )}
            <Button type="submit" disabled={save.isPending}>
              Save queries
            </Button>
          </div>
        )}
      </form>
    </Panel>
  );
}
