import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { compactEmbedding } from '../../lib/topics/embeddings.ts';
import type { Models } from './providers.ts';

/** The most that Gemini takes in one call. */
const BATCH_SIZE = 100;
const PARALLEL_CALLS = 2;
const CALL_TIMEOUT_MS = 30_000;
/** A kilobyte each. */
const MAX_REMEMBERED = 20_000;

type Pay = (texts: string[]) => Promise<void>;

/** Embeds texts, and remembers the most recently used so that a text is not paid for twice. */
export class Embedder {
  private readonly remembered = new LRUCache<string, Float32Array>({ max: MAX_REMEMBERED });
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly models: Models,
    private readonly stopping: AbortSignal,
  ) {}

  /** Requests take turns, so that one finds what another has just fetched. `pay` throws to keep texts from being sent. */
  embed(modelName: string, texts: string[], pay: Pay): Promise<Map<string, Float32Array>> {
    return this.oneAtATime(() => this.embedNow(modelName, texts, pay));
  }

  private async embedNow(modelName: string, texts: string[], pay: Pay) {
    const found = new Map<string, Float32Array>();
    const keyOf = (text: string) => `${modelName} ${text}`;
    const keep = (text: string, embedding: Float32Array) => {
      found.set(text, embedding);
      this.remembered.set(keyOf(text), embedding);
    };
    const missing: string[] = [];
    for (const text of texts) {
      const known = this.remembered.get(keyOf(text));
      if (known) found.set(text, known);
      else missing.push(text);
    }

    const [{ embedMany }, model] = await Promise.all([import('ai'), this.models.embedding(modelName)]);
    const embedBatch = async (values: string[]) => {
      const abortSignal = AbortSignal.any([this.stopping, AbortSignal.timeout(CALL_TIMEOUT_MS)]);
      const { embeddings } = await embedMany({ model, values, maxRetries: 1, abortSignal });
      if (embeddings.length !== values.length || embeddings.some(({ length }) => length === 0))
        throw new Error('Its reply did not hold an embedding for every text.');
      for (const [i, text] of values.entries()) keep(text, compactEmbedding(embeddings[i] ?? []));
    };
    while (missing.length > 0) {
      const batches = Array.from({ length: PARALLEL_CALLS }, () => missing.splice(0, BATCH_SIZE));
      await pay(batches.flat());
      await Promise.all(batches.filter(({ length }) => length > 0).map(embedBatch));
    }
    return found;
  }
}
