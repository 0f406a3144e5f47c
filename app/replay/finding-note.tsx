import { CircleSlash, TriangleAlert } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Finding } from '../../lib/api/session.ts';
import { IfMay } from '../_access/use-access.tsx';
import { sessionPath } from '../_api/client.ts';
import { useAction } from '../_api/use-action.ts';
import { FINDING_LABELS } from '../_lib/words.ts';
import { TextButton } from '../_ui/button.tsx';
import { Callout } from '../_ui/message.tsx';

export function FindingNote({ finding, children }: { finding: Finding; children?: ReactNode }) {
  const { id, kind, rule, message, dismissed } = finding;
  const path = sessionPath(useSearchParams().get('id') ?? '', `/findings/${encodeURIComponent(id)}/dismissal`);
  const toggle = useAction(dismissed ? 'DELETE' : 'PUT', path, { changesLists: true });
  return (
    <Callout tone={dismissed ? 'neutral' : 'warn'} icon={dismissed ? CircleSlash : TriangleAlert}>
      <span className="font-medium">{FINDING_LABELS[kind]}.</span> {message}
      <p className="mt-0.5 text-xs">
        Rule <span className="font-mono">{rule}</span>
        {dismissed && ' · dismissed'}
        <IfMay right="review">
          {' · '}
          <TextButton disabled={toggle.isPending} onClick={() => toggle.mutate()}>
            {dismissed ? 'Bring back' : 'Dismiss'}
          </TextButton>
        </IfMay>
        {toggle.error && <span role="alert"> {toggle.error.message}</span>}
      </p>
      {children}
    </Callout>
  );
}
