import { Check, ClipboardCopy } from 'lucide-react';
import { send, sessionPath } from '../../_api/client.ts';
import { useChange } from '../../_api/use-action.ts';
import { useKeys } from '../../_lib/use-keys.ts';
import { IconButton } from '../../_ui/button.tsx';
import { copy } from '../../_ui/copy-button.tsx';
import { InlineError } from '../../_ui/message.tsx';

const CONFIRMATION_MS = 2000;

/** Safari lets a page write to the clipboard only during the click, so it is handed the promise of the text. */
async function copyWhenLoaded(text: Promise<string>): Promise<void> {
  if (!navigator.clipboard || typeof ClipboardItem === 'undefined') return copy(await text);
  const blob = text.then((loaded) => new Blob([loaded], { type: 'text/plain' }));
  const written = navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]).catch(() => {
    throw new Error('The browser refused to copy. Download the Markdown from the Details tab.');
  });
  await Promise.all([blob, written]);
}

export function CopyMarkdown({ id }: { id: string }) {
  const options = { about: id, refreshes: false, resultMs: CONFIRMATION_MS };
  const { mutate, isSuccess, error } = useChange((copying: Promise<void>) => copying, options);
  const start = () => mutate(copyWhenLoaded(send('GET', sessionPath(id, '/markdown')).then((reply) => reply.text())));
  useKeys({ c: start });
  return (
    <>
      <InlineError error={error} />
      <span className="relative flex">
        <IconButton icon={isSuccess ? Check : ClipboardCopy} label="Copy as Markdown" shortcut="c" onClick={start} />
        <span
          role="status"
          className="absolute top-full right-0 z-10 whitespace-nowrap rounded-md bg-ink text-surface text-xs/6 not-empty:px-2"
        >
          {isSuccess && 'Copied as Markdown'}
        </span>
      </span>
    </>
  );
}
