import { logUpdateStderr } from 'log-update';
import { escapeControls } from '../../lib/render/controls.ts';

/** Shows `text` on a terminal in place of the text before it. Without text, it clears that. A pipe gets nothing. */
export function showProgress(text = ''): void {
  if (!process.stderr.isTTY) return;
  if (text) logUpdateStderr(escapeControls(text));
  else {
    logUpdateStderr.clear();
    logUpdateStderr.done();
  }
}
