'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState } from 'react';
import { useAccess, useMay } from '../_access/use-access.tsx';
import { ReportPage } from '../_charts/report-page.tsx';
import { Button } from '../_ui/button.tsx';
import { Failure, Loading, Message } from '../_ui/message.tsx';
import { CreateKey } from './create-key.tsx';
import { KeyTable } from './key-table.tsx';
import { keysQuery } from './queries.ts';

function Keys({ ownId }: { ownId: string | null }) {
  const { data, error, refetch } = useQuery(keysQuery);
  if (data) return <KeyTable keys={data.keys} ownId={ownId} />;
  return error ? (
    <Failure title="Keys could not be loaded" error={error} retry={refetch} />
  ) : (
    <Loading>Loading keys…</Loading>
  );
}

export function KeysPage() {
  const { keysRequired, grant } = useAccess();
  const [creating, setCreating] = useState<'first' | 'another'>();
  const mayManage = useMay('manage');
  if (!grant) return null;
  if (!mayManage) {
    return (
      <Message title="Keys are managed by admins">
        Your key has the role {grant.role}. Ask an admin of “{grant.project}” if you need another.
      </Message>
    );
  }
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(keysRequired ? 'another' : 'first')}>
      {keysRequired ? 'Create a key' : 'Create the first key'}
    </Button>
  );
  return (
    <div className="mx-auto max-w-4xl">
      <ReportPage title="Keys" hint={`Who may send to and read “${grant.project}”.`} controls={keysRequired && create}>
        <div className="rounded-lg border bg-surface px-4 py-1">
          {keysRequired ? (
            <Keys ownId={grant.keyId} />
          ) : (
            <Message title="This server has no keys" action={create}>
              Anyone who can reach it can send, read and delete. That suits your own machine; make a key before you
              share it.
            </Message>
          )}
        </div>
      </ReportPage>
      {creating && <CreateKey isFirst={creating === 'first'} onClose={() => setCreating(undefined)} />}
    </div>
  );
}
