/** A turn with less than this still in view has been read. */
const LEAD = 48;

/**
 * The height in a scrolled list at which the reader is taken to be reading. It lies near the top of the view, and slides
 * to the bottom over the last screenful, so that the last turns become current too.
 */
export function readingLine(view: Pick<Element, 'scrollTop' | 'clientHeight' | 'scrollHeight'>): number {
  const { scrollTop, clientHeight, scrollHeight } = view;
  const range = scrollHeight - clientHeight;
  const slide = Math.min(clientHeight, range);
  const slid = slide > 0 ? Math.max(0, 1 - (range - scrollTop) / slide) : 0;
  return scrollTop + LEAD + slid * (clientHeight - LEAD - 1);
}
