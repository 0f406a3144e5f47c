import { hash } from 'node:crypto';

const SAMPLES = 8;
/** V8 hashes a longer string by its length alone, so a Map compares it with every other key of that length. */
const LONGEST_HASHED = 16_383;

const shortened = (key: string) =>
  key.length > LONGEST_HASHED ? hash('sha256', Buffer.from(key, 'utf16le'), 'base64') : key;

/** A number made from a text's length and a few of its characters. */
function sketchOf(text: string): number {
  const stride = Math.ceil(text.length / SAMPLES);
  let sketch = text.length;
  for (let at = text.length - 1; at >= 0; at -= stride)
    sketch = (Math.imul(sketch, 31) + text.charCodeAt(at)) & 0x3fffffff;
  return sketch;
}

/** A map for long keys. A Map reads every character to hash one; this does so only for keys that look alike. */
export class TextMap<V> {
  private readonly bySketch = new Map<number, { key: string; value: V }>();
  private readonly lookalikes = new Map<string, V>();

  get(key: string): V | undefined {
    const entry = this.bySketch.get(sketchOf(key));
    return entry && (entry.key === key ? entry.value : this.lookalikes.get(shortened(key)));
  }

  set(key: string, value: V): void {
    const sketch = sketchOf(key);
    const entry = this.bySketch.get(sketch);
    if (entry && entry.key !== key) this.lookalikes.set(shortened(key), value);
    else this.bySketch.set(sketch, { key, value });
  }
}
