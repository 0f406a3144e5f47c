import { entriesOf } from './json.ts';

/** SVG is left out: it is a document, and may name other hosts. */
const MEDIA_TYPE = /^image\/(png|jpeg|gif|webp)$/i;
const DATA_URL = 'data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+';
const INLINE_IMAGE = new RegExp(`!\\[[^\\]\\n]{0,200}\\]\\((${DATA_URL})\\)|${DATA_URL}`, 'gi');
const DATA_FIELDS = ['data', 'content', 'image', 'base64', 'blob'];

export interface LiftedImage {
  name: string;
  src: string;
}

/** Takes `data:` images out of a text, bare or in Markdown, and leaves their names in their places. */
export function liftImages(sent: string): { text: string; images: LiftedImage[] } {
  const images: LiftedImage[] = [];
  if (!sent.includes('data:image/')) return { text: sent, images };
  const text = sent.replace(INLINE_IMAGE, (whole, inMarkdown?: string) => {
    const name = `image ${images.length + 1}`;
    images.push({ name, src: inMarkdown ?? whole });
    return `[${name}]`;
  });
  return { text, images };
}

/** An object's fields. Most providers send an image as base64 beside its media type; that becomes a `data:` address. */
export function fieldsWithImages(container: object): [string, unknown][] {
  const fields = entriesOf(container);
  const type = fields.find(([, value]) => typeof value === 'string' && MEDIA_TYPE.test(value))?.[1];
  if (!type) return fields;
  return fields.map(([name, value]) => {
    const encoded = DATA_FIELDS.includes(name) && typeof value === 'string' && /^[A-Za-z0-9+/=]{32,}$/.test(value);
    return [name, encoded ? `data:${type};base64,${value}` : value];
  });
}
