import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModel, LanguageModelUsage } from 'ai';
import type { z } from 'zod';
import type { CustomPrice } from '../lib/api/settings.ts';
import { invalid, TurnreelError } from '../lib/errors.ts';
import { readReply } from '../lib/judging/read-reply.ts';
import type { Pricer } from '../lib/pricing/pricer.ts';
import { formatCost } from '../lib/render/figures.ts';
import { readUsage } from '../lib/session/usage.ts';
import { splitModelName } from './models.ts';
import type { Services } from './services.ts';

export interface AskerOptions {
  /** `provider:model`. */
  model: string;
  prices: readonly CustomPrice[];
  maxUsd: number;
  signal: AbortSignal;
  /** Awaited before each call, when `committedUsd` already includes it. If it throws, the call is not made. */
  beforeCall?(): Promise<void>;
  attempts?: number;
  /** Doubled after each attempt. */
  backOffMs?: number;
  /** For one attempt. */
  timeoutMs?: number;
}

export interface Question<T> {
  /** Must describe the JSON wanted: not every compatible server takes a schema. */
  system: string;
  prompt: string;
  schema: z.ZodType<T>;
  /** Includes the model's reasoning. */
  maxOutputTokens?: number;
}

/** The next call could take spending past the cap, so it was not made. */
export class CapReached extends TurnreelError {
  constructor(message: string) {
    super('conflict', message);
  }
}

/** The provider gave no reply. `status` is that of its refusal, if it made one. */
export class ProviderFailure extends TurnreelError {
  constructor(
    message: string,
    readonly status?: number,
    readonly retryAfterMs = 0,
  ) {
    super('unavailable', message);
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status >= 500 || [408, 409, 429].includes(this.status);
  }
}

const FRAMING_TOKENS = 50;
const LONGEST_WAIT_MS = 60_000;
const NEVER_CONNECTED = new Set<unknown>(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);

/** Asks one model for JSON, any number of times and at once, never spending more than `maxUsd` in all. */
export class Asker {
  /** A call whose cost is unknown, such as one that timed out, counts at its worst. */
  spentUsd = 0;
  private readonly reserved = new Map<Promise<unknown>, number>();

  private constructor(
    private readonly services: Pick<Services, 'models' | 'now'>,
    private readonly language: LanguageModel,
    private readonly options: AskerOptions,
    private readonly pricer: Pricer,
  ) {}

  /** Throws `invalid` for a model that has no key or no price. */
  static async open(services: Pick<Services, 'models' | 'now'>, options: AskerOptions): Promise<Asker> {
    // The price table takes 20 MB, which the request thread needs only for this.
    const { Pricer } = await import('../lib/pricing/pricer.ts');
    const asker = new Asker(
      services,
      await services.models.language(options.model),
      options,
      new Pricer(options.prices),
    );
    asker.costOf({ input: 1 });
    return asker;
  }

  /** What was spent, and the worst that the calls under way can cost. */
  get committedUsd(): number {
    return [...this.reserved.values()].reduce((sum, usd) => sum + usd, this.spentUsd);
  }

  /** The model's limit in tokens, where known. */
  get contextWindow(): number | undefined {
    return this.pricer.contextWindowOf(splitModelName(this.options.model), this.services.now());
  }

  /** Throws `CapReached`, `ProviderFailure`, `unavailable` for an unreadable reply, or the signal's reason. */
  async ask<T>(question: Question<T>): Promise<T> {
    const { attempts = 3, backOffMs = 500, signal } = this.options;
    for (let attempt = 1; ; attempt++) {
      try {
        return readReply(await this.withinCap(question), question.schema);
      } catch (error) {
        signal.throwIfAborted();
        const refusal = error instanceof ProviderFailure ? error : undefined;
        if (error instanceof TurnreelError && (!refusal?.mayPass || attempt >= attempts)) throw error;
        if (attempt >= attempts) throw new TurnreelError('unavailable', this.services.models.describeError(error));
        const wait = Math.max(backOffMs * 2 ** (attempt - 1), refusal?.retryAfterMs ?? 0);
        await sleep(Math.min(wait, LONGEST_WAIT_MS), undefined, { signal });
      }
    }
  }

  private async withinCap({ system, prompt, maxOutputTokens = 2000 }: Question<unknown>): Promise<string> {
    const { maxUsd, signal, beforeCall } = this.options;
    // No token is shorter than a byte.
    const input = Buffer.byteLength(system) + Buffer.byteLength(prompt) + FRAMING_TOKENS;
    const worstUsd = this.costOf({ input, output: maxOutputTokens });
    while (this.committedUsd + worstUsd > maxUsd) {
      if (this.reserved.size === 0) {
        throw new CapReached(
          `The spending cap is reached: at most ${formatCost(Math.max(0, maxUsd - this.spentUsd))} is left, and the next call could cost ${formatCost(worstUsd)}. Raise the cap to go on.`,
        );
      }
      // Calls under way usually cost far less than was reserved for them.
      await Promise.race(this.reserved.keys());
    }
    signal.throwIfAborted();
    const reply = Promise.resolve()
      .then(beforeCall)
      .then(() => this.call({ system, prompt, maxOutputTokens }, worstUsd));
    const release = () => this.reserved.delete(settled);
    const settled: Promise<unknown> = reply.then(release, release);
    this.reserved.set(settled, worstUsd);
    return reply;
  }

  private async call(request: { system: string; prompt: string; maxOutputTokens: number }, worstUsd: number) {
    const { model, signal, timeoutMs = 120_000 } = this.options;
    const { generateText, APICallError } = await import('ai');
    // Its warnings go to standard output, where they would spoil a command's JSON.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const { text, usage } = await generateText({
        ...request,
        model: this.language,
        maxRetries: 0,
        abortSignal: AbortSignal.any([signal, timeout]),
        experimental_telemetry: { isEnabled: false },
      });
      this.spentUsd += this.reportedCost(usage) ?? worstUsd;
      return text;
    } catch (error) {
      const failure = APICallError.isInstance(error) ? error : undefined;
      const status = failure?.statusCode !== undefined && failure.statusCode >= 400 ? failure.statusCode : undefined;
      const code = (failure?.cause as NodeJS.ErrnoException | undefined)?.code;
      if (status === undefined && !NEVER_CONNECTED.has(code)) this.spentUsd += worstUsd;
      const cause = timeout.aborted ? `no reply in ${timeoutMs / 1000} s` : this.services.models.describeError(error);
      const retryAfterMs = 1000 * Number(failure?.responseHeaders?.['retry-after']) || 0;
      throw new ProviderFailure(`${model} failed${status ? ` with ${status}` : ''}: ${cause}`, status, retryAfterMs);
    }
  }

  private reportedCost({ inputTokens, outputTokens, inputTokenDetails }: LanguageModelUsage): number | undefined {
    if (!inputTokens || outputTokens === undefined) return undefined;
    return this.costOf({ input: inputTokens, output: outputTokens, cached: inputTokenDetails.cacheReadTokens });
  }

  private costOf(tokens: { input: number; output?: number; cached?: number }): number {
    const { provider, model } = splitModelName(this.options.model);
    const cost = this.pricer.costOf({ provider, model, usage: readUsage(tokens) }, this.services.now());
    if (cost !== undefined) return cost;
    throw invalid(
      `${model} has no known price, so no spending cap could hold. Run "turnreel prices set ${model} --input RATE --output RATE", with 0 for a free model.`,
    );
  }
}
