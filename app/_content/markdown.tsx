import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { faithfulMarkdown, isLinkable } from './faithful-markdown.ts';

/** Parsing Markdown takes more than linear time on some input; longer text is shown as it came. */
const LONGEST_PARSED = 30_000;

function SafeLink({ href = '', children }: { href?: string; children?: ReactNode }) {
  if (!isLinkable(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Fetching a remote image would tell its host what is being read, so it is only ever a link. */
function SafeImage({ src, alt }: { src: string; alt: string }) {
  return <SafeLink href={src}>[{alt ? `image: ${alt}` : 'image'}]</SafeLink>;
}

const Heading = ({ children }: { children?: ReactNode }) => <p className="font-semibold">{children}</p>;

const COMPONENTS: Components = {
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  img: ({ src, alt = '' }) => <SafeImage src={typeof src === 'string' ? src : ''} alt={alt} />,
  // The line end that follows each is kept, and breaks the line.
  br: () => null,
  input: ({ checked }) => <span>{checked ? '☑' : '☐'}</span>,
  // A reply's headings are no part of the page's outline.
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};
const PLUGINS = [remarkGfm, faithfulMarkdown];
/** Addresses are judged where they are used, by the components above. */
const keepUrl = (url: string) => url;

/** Untrusted Markdown. HTML in it stays text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  if (text.length > LONGEST_PARSED) return <div className="verbatim">{text}</div>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={keepUrl}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
