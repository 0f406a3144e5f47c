import { type ReactNode, use, useMemo, useState } from 'react';
import { holdsTraceback, withoutColours } from '../../lib/error-text.ts';
import { escapeControls } from '../../lib/render/controls.ts';
import { clip } from '../../lib/text.ts';
import { countOf } from '../_lib/format.ts';
import { TextButton } from '../_ui/button.tsx';
import { AsSent } from './as-sent.ts';
import { FoldedMatches } from './folded-matches.tsx';
import { liftImages } from './images.ts';
import { InlineImage } from './inline-image.tsx';

interface Extent {
  characters: number;
  lines: number;
}

const OPENING: Extent = { characters: 1200, lines: 14 };
/** Where the end is shown too, the opening gives it room. */
const SHORT_OPENING: Extent = { characters: 500, lines: 5 };
const ENDING: Extent = { characters: 700, lines: 9 };
/** Folding away less than this would save no room. */
const WORTH_FOLDING = 160;
/** Laying out megabytes of text at once would freeze the page. */
const STEP_CHARACTERS = 100_000;

const openingLength = (text: string, { characters, lines }: Extent) =>
  clip(text, characters).split('\n').slice(0, lines).join('\n').length;

const endingLength = (text: string) =>
  text.slice(-ENDING.characters).split('\n').slice(-ENDING.lines).join('\n').length;

const plain = (text: string) => <div className="verbatim">{text}</div>;
const exact = (text: string) => <div className="verbatim font-mono text-xs/5">{escapeControls(text)}</div>;

interface FoldedTextProps {
  text: string;
  render?: (shown: string) => ReactNode;
  /** Folds the middle away, not the end, where an error names its cause. A traceback always folds so. */
  showsEnd?: boolean;
}

export function FoldedText({ text: sent, render = plain, showsEnd }: FoldedTextProps) {
  const asSent = use(AsSent);
  const { text, images } = useMemo(
    () => (asSent ? { text: sent, images: [] } : liftImages(withoutColours(sent))),
    [sent, asSent],
  );
  const [steps, setSteps] = useState(0);
  const draw = asSent ? exact : render;
  const withEnd = showsEnd ?? (render === plain && holdsTraceback(text));
  const from = steps === 0 ? openingLength(text, withEnd ? SHORT_OPENING : OPENING) : steps * STEP_CHARACTERS;
  const to = text.length - (withEnd ? endingLength(text) : 0);
  const folded = to - from >= WORTH_FOLDING;
  return (
    <div className="min-w-0">
      {draw(folded ? `${text.slice(0, from)}…` : text)}
      {folded && <FoldedMatches text={text.slice(0, to)} from={from} />}
      {(folded || steps > 0) && (
        <div className="flex gap-3 font-sans text-xs leading-6">
          {folded && (
            <TextButton onClick={() => setSteps(steps + 1)}>Show more ({countOf(to - from, 'character')})</TextButton>
          )}
          {steps > 0 && <TextButton onClick={() => setSteps(0)}>Show less</TextButton>}
        </div>
      )}
      {folded && withEnd && draw(text.slice(to))}
      {images.map((image) => (
        <InlineImage key={image.name} {...image} />
      ))}
    </div>
  );
}
