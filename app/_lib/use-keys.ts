import { useEffect, useEffectEvent } from 'react';
import { PRESSABLE, wasClicked } from './presses.ts';

const TAKES_KEYS =
  'input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=alertdialog], [role=menu]';

function belongsToTarget({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest(TAKES_KEYS)) return true;
  // Space presses a control that was reached by keyboard. A click leaves focus behind without meaning to.
  const control = key === ' ' && target.closest(PRESSABLE);
  return control ? !wasClicked(control) && !control.hasAttribute('data-yields-space') : false;
}

/** Page-wide shortcuts by `event.key`. They yield to typing, dialogs, menus and the browser's own shortcuts. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    // Many layouts type brackets with AltGr, which Windows reports as Ctrl+Alt, or with Option.
    const modified = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^[a-z ]$/.test(event.key));
    if (!action || modified || event.defaultPrevented || belongsToTarget(event)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    // Space is taken on its way down, before the button of a menu or a tab answers it.
    window.addEventListener('keydown', (event) => event.key === ' ' && onKeyDown(event), { signal, capture: true });
    window.addEventListener('keydown', (event) => event.key !== ' ' && onKeyDown(event), { signal });
    return () => listening.abort();
  }, []);
}
