import { useQuery } from '@tanstack/react-query';
import { hasStatus } from '../_api/client.ts';
import { groupsQuery } from '../_api/groups.ts';
import type { ListView } from '../_api/routes.ts';
import { countOf } from '../_lib/format.ts';
import { ListFooter } from '../_ui/list-footer.tsx';
import { Failure, Loading } from '../_ui/message.tsx';
import { GroupTable } from './group-table.tsx';
import { NoResult } from './no-result.tsx';

export function GroupList({ by, view, onReset }: { by: string; view: ListView; onReset: () => void }) {
  const { data, error, refetch } = useQuery(groupsQuery(by, view.q));

  function content() {
    if (hasStatus(error, 400)) return <NoResult refusal={error.message} onReset={onReset} />;
    if (error && !data) return <Failure title="Groups could not be loaded" error={error} retry={refetch} />;
    if (!data) return <Loading>Grouping sessions…</Loading>;
    if (data.groups.length === 0) return <NoResult onReset={onReset} />;
    const count = countOf(data.groups.length, 'group');
    return (
      <>
        <GroupTable by={by} view={view} groups={data.groups} />
        <ListFooter>{data.more ? `The largest ${count}. Narrow the query to see others.` : count}</ListFooter>
      </>
    );
  }

  return <div className="overflow-clip rounded-lg border bg-surface">{content()}</div>;
}
