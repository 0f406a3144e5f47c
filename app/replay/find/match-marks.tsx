import { useEffect } from 'react';
import { rangesIn } from '../../_content/match-ranges.ts';
import type { Finder } from './use-finder.ts';

const NAME = 'match';
const STYLE = `::highlight(${NAME}) { background-color: #ffd866; color: #191c24; }`;
/** The transcript scrolls to the turn first, and measures it; the match is brought into view after that. */
const SETTLE_MS = 250;

/** Calls `work` now and after each change of the page, until the returned function is called. */
function watchPage(work: () => void): () => void {
  const observer = new MutationObserver(work);
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  work();
  return () => observer.disconnect();
}

function scrollToRange(range: Range): void {
  const scroller = range.startContainer.parentElement?.closest('.overflow-y-auto');
  if (!scroller) return;
  const place = range.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  if (place.top < frame.top || place.bottom > frame.bottom)
    scroller.scrollBy(0, place.top - frame.top - frame.height / 2);
}

/**
 * Marks a search's words in everything under `data-searched`. The browser paints the marks over the text,
 * so Markdown, JSON trees and differences need no markup of their own for them.
 */
export function MatchMarks({ finder: { highlighter, current, visit } }: { finder: Finder }) {
  useEffect(() => {
    if (!highlighter || !('highlights' in CSS)) return;
    const stop = watchPage(() => {
      const roots = [...document.querySelectorAll('[data-searched]')];
      CSS.highlights.set(NAME, new Highlight(...roots.flatMap((root) => rangesIn(root, highlighter))));
    });
    return () => {
      stop();
      CSS.highlights.delete(NAME);
    };
  }, [highlighter]);

  const layer = current?.layer;
  useEffect(() => {
    if (!highlighter || !visit) return;
    const places = `article[aria-current] [data-layer=${layer}]`;
    let timer: ReturnType<typeof setTimeout>;
    const stop = watchPage(() => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        const [range] = [...document.querySelectorAll(places)].flatMap((place) => rangesIn(place, highlighter));
        if (!range) return;
        stop();
        scrollToRange(range);
      }, SETTLE_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [highlighter, visit, layer]);

  return <style>{STYLE}</style>;
}
