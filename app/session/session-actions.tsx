import { ArchiveRestore, Download, Pin, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { SessionDetail } from '../../lib/api/session.ts';
import { IfMay, useMay } from '../_access/use-access.tsx';
import { inProject, sessionPath } from '../_api/client.ts';
import { useAction } from '../_api/use-action.ts';
import { listHref, useListView } from '../_lib/routes.ts';
import { useKeys } from '../_lib/use-keys.ts';
import { Button, ICON_BUTTON, IconButton } from '../_ui/button.tsx';
import { Dialog, DialogClose } from '../_ui/dialog.tsx';
import { InlineError } from '../_ui/message.tsx';
import { CopyMarkdown } from './review/copy-markdown.tsx';
import { NoteDialog } from './review/note-dialog.tsx';
import { Thumbs } from './review/thumbs.tsx';
import type { Playhead } from './use-playhead.ts';

function DeleteSession({ id }: { id: string }) {
  const router = useRouter();
  const [view] = useListView();
  const remove = useAction('DELETE', sessionPath(id), {
    changesLists: true,
    onDone: () => router.replace(listHref(view)),
  });
  return (
    <Dialog
      trigger={<IconButton icon={Trash2} label="Delete session" />}
      title="Delete this session?"
      description="It goes from every tier and every total. This cannot be undone."
    >
      <InlineError error={remove.error} />
      <div className="flex justify-end gap-2">
        <DialogClose asChild>
          <Button>Cancel</Button>
        </DialogClose>
        <Button variant="danger" disabled={remove.isPending} onClick={() => remove.mutate()}>
          Delete
        </Button>
      </div>
    </Dialog>
  );
}

export function SessionActions({ detail, playhead }: { detail: SessionDetail; playhead: Playhead }) {
  const { id, pinned, tier } = detail.session;
  const pin = useAction(pinned ? 'DELETE' : 'PUT', sessionPath(id, '/pin'));
  const restore = useAction('POST', sessionPath(id, '/restore'));
  useKeys(useMay('review') ? { p: () => pin.mutate() } : {});
  return (
    <div className="ml-auto flex flex-wrap items-center justify-end sm:gap-1">
      <InlineError error={pin.error ?? restore.error} />
      {tier === 'cold' && (
        <IfMay right="manage">
          <Button
            icon={ArchiveRestore}
            title="Move it from the archive back to the database"
            disabled={restore.isPending}
            onClick={() => restore.mutate()}
          >
            Restore
          </Button>
        </IfMay>
      )}
      <IfMay right="review">
        <Thumbs detail={detail} />
        <NoteDialog detail={detail} playhead={playhead} />
        <IconButton
          shortcut="p"
          icon={Pin}
          label="Pin session"
          aria-pressed={pinned}
          className="aria-pressed:*:fill-current"
          onClick={() => pin.mutate()}
        />
        <span className="mx-1 h-7 border-l" />
      </IfMay>
      <CopyMarkdown id={id} />
      {tier !== 'dropped' && (
        <a
          href={inProject(sessionPath(id, '/export'))}
          download
          aria-label="Download events"
          title="Download events"
          className={ICON_BUTTON}
        >
          <Download size={16} />
        </a>
      )}
      <IfMay right="manage">
        <DeleteSession id={id} />
      </IfMay>
    </div>
  );
}
