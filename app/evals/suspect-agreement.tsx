import { useQuery } from '@tanstack/react-query';
import { FAILED, presentTerm } from '../../lib/query/write.ts';
import type { SuspectAgreement } from '../../lib/suspects/api.ts';
import { CAUSE } from '../../lib/vocabulary.ts';
import { get } from '../_api/client.ts';
import { Panel } from '../_charts/panel.tsx';
import { countOf, formatCount, formatPercent } from '../_lib/format.ts';
import { Kbd } from '../_ui/badge.tsx';
import { SessionsLink } from '../_ui/links.tsx';

export function SuspectAgreementPanel() {
  const { data } = useQuery({
    queryKey: ['suspect-agreement'],
    queryFn: () => get<SuspectAgreement>('/api/suspects/agreement'),
  });
  if (!data) return null;
  const { marked, first, amongThree } = data;
  return (
    <Panel title="Suspects" hint="How often Turnreel's own rules point at the turn that a person marked as the cause.">
      {marked === 0 ? (
        <p className="text-muted">
          No cause is marked yet. In the replay of a failed session, press <Kbd>x</Kbd> on the turn where it went wrong.
        </p>
      ) : (
        <p>
          The first suspect agreed in {formatCount(first)} of{' '}
          <SessionsLink q={`${FAILED} ${presentTerm('score', CAUSE)}`}>
            {countOf(marked, 'marked session')}
          </SessionsLink>{' '}
          ({formatPercent(first / marked)}), and one of the three did in {formatCount(amongThree)}.
        </p>
      )}
    </Panel>
  );
}
