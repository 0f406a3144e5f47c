/* What the reader's last press was, for the code that answers it. */

let repeating = false;
const clicked = new WeakSet<Element>();

export const PRESSABLE = 'button, summary, input[type=checkbox]';

/** True while the second click of a double click, or a key that is held down, is being handled. */
export const isRepeatedPress = () => repeating;

/** Whether the control has its focus from a pointer, and not from the Tab key. */
export const wasClicked = (control: Element) => clicked.has(control);

function noteRepeat(isRepeat: boolean): void {
  repeating = isRepeat;
  if (!isRepeat) return;
  setTimeout(() => {
    repeating = false;
  });
}

/** Runs until `signal` aborts. Started once, by the providers. */
export function watchPresses(signal: AbortSignal): void {
  const options = { capture: true, signal };
  const notePointer = ({ target }: Event) => {
    const control = target instanceof Element && (target.closest('label')?.control ?? target.closest(PRESSABLE));
    if (control) clicked.add(control);
  };
  const noteTab = ({ key, target }: KeyboardEvent) => {
    if (key === 'Tab' && target instanceof Element) clicked.delete(target);
  };
  window.addEventListener('click', ({ detail }) => noteRepeat(detail > 1), options);
  window.addEventListener('keydown', ({ repeat }) => noteRepeat(repeat), options);
  window.addEventListener('pointerdown', notePointer, options);
  window.addEventListener('keyup', noteTab, options);
}
