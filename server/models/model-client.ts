import { setTimeout as sleep } from 'node:timers/promises';
import type { FinishReason, JSONSchema7, LanguageModel, LanguageModelUsage } from 'ai';
import pRetry, { type RetryContext } from 'p-retry';
import { z } from 'zod';
import type { CustomPrice } from '../../lib/api/settings.ts';
import { invalid, TurnreelError } from '../../lib/errors.ts';
import { formatCount } from '../../lib/figures.ts';
import { readUsage } from '../../lib/model/usage.ts';
import { findCustomPrice } from '../../lib/pricing/custom.ts';
import type { Pricer } from '../../lib/pricing/pricer.ts';
import { readReply } from '../../lib/prompts/read-reply.ts';
import { fillsAWindow, isTooFew } from '../../lib/prompts/window.ts';
import { SECOND } from '../../lib/units.ts';
import { SpendingCap } from '../jobs/spending-cap.ts';
import type { Services } from '../services.ts';
import { CutShort, ProviderFailure } from './failures.ts';
import { splitModelName } from './providers.ts';

export interface ModelClientOptions {
  /** `provider:model`. */
  model: string;
  prices: readonly CustomPrice[];
  cap: SpendingCap;
  signal: AbortSignal;
  attempts?: number;
  /** Doubled after each attempt. */
  backOffMs?: number;
  /** For one attempt. */
  timeoutMs?: number;
  sleep?(ms: number): Promise<void>;
}

export interface Question<T> {
  /** Must describe the JSON wanted: not every compatible server takes a schema. */
  system: string;
  prompt: string;
  schema: z.ZodType<T>;
  /** Includes the model's reasoning. */
  maxOutputTokens: number;
}

interface Reply {
  text: string;
  usage: LanguageModelUsage;
  finishReason: FinishReason;
}

const FRAMING_TOKENS = 50;
const NEVER_CONNECTED = new Set<unknown>(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);
/** Not every provider's structured output takes these. `readReply` checks the bounds. */
const UNPORTABLE = ['default', 'minLength', 'minimum', 'maximum'];

/** A long reply takes longer, but Node's fetch waits five minutes at most. */
const timeoutFor = (outputTokens: number) => Math.min(300, Math.max(120, Math.round(outputTokens / 40))) * SECOND;

function responseFormatOf(reply: z.ZodType) {
  const { $schema, ...schema } = z.toJSONSchema(reply, {
    override({ jsonSchema }) {
      for (const keyword of UNPORTABLE) delete jsonSchema[keyword];
    },
  });
  return { type: 'json' as const, schema: schema as JSONSchema7 };
}

/** Asks one model for JSON, any number of times and at once, within a cap. A call of unknown cost counts at its worst. */
export class ModelClient {
  /** Whether the server takes a schema for the reply, once a call has shown it. */
  private takesSchema?: boolean;

  private constructor(
    private readonly services: Pick<Services, 'models' | 'now'>,
    private readonly language: LanguageModel,
    private readonly options: ModelClientOptions,
    private readonly pricer: Pricer,
  ) {}

  /** Throws `invalid` for a model that has no key or no price. */
  static async open(services: Pick<Services, 'models' | 'now'>, options: ModelClientOptions): Promise<ModelClient> {
    // The price table takes 20 MB, which the request thread needs only for this.
    const { Pricer } = await import('../../lib/pricing/pricer.ts');
    const client = new ModelClient(
      services,
      await services.models.language(options.model),
      options,
      new Pricer(options.prices),
    );
    client.costOf({ input: 1 });
    return client;
  }

  /** Throws as `open` does, and otherwise resolves to the model's `contextWindow`. */
  static async checkModel(services: Pick<Services, 'models' | 'now'>, model: string, prices: readonly CustomPrice[]) {
    const client = await ModelClient.open(services, {
      model,
      prices,
      cap: new SpendingCap(0),
      signal: AbortSignal.abort(),
    });
    return client.contextWindow;
  }

  /** The model's limit in tokens, where known. */
  get contextWindow(): number | undefined {
    return this.pricer.contextWindowOf(splitModelName(this.options.model), this.services.now());
  }

  /** Throws `CapReached`, `CutShort`, `ProviderFailure`, `unavailable` for an unreadable reply, or the signal's reason. */
  async ask<T>(question: Question<T>): Promise<T> {
    const {
      attempts = 3,
      backOffMs = 500,
      signal,
      sleep: wait = (ms) => sleep(ms, undefined, { signal }),
    } = this.options;
    const attempt = async () => {
      const reply = await this.replyTo(question);
      this.checkWhole(question, reply);
      return readReply(reply.text, question.schema, question.prompt);
    };
    // The wait is made here, since the provider may say how long it must be.
    const shouldRetry = async ({ error, retriesConsumed }: RetryContext) => {
      const refusal = error instanceof ProviderFailure ? error : undefined;
      if (signal.aborted || (error instanceof TurnreelError && !refusal?.mayPass)) return false;
      await wait(Math.max(backOffMs * 2 ** retriesConsumed, refusal?.retryAfterMs ?? 0));
      return true;
    };
    return pRetry(attempt, { retries: attempts - 1, minTimeout: 0, shouldRetry }).catch((error) => {
      signal.throwIfAborted();
      if (error instanceof TurnreelError) throw error;
      throw new TurnreelError('unavailable', this.services.models.describeError(error));
    });
  }

  /** Asks for structured output, and again without if the server refuses that. A refusal costs nothing. */
  private async replyTo(question: Question<unknown>): Promise<Reply> {
    if (this.takesSchema !== false) {
      try {
        const reply = await this.withinCap(question, true);
        this.takesSchema = true;
        return reply;
      } catch (error) {
        if (this.takesSchema || !(error instanceof ProviderFailure && error.mayBeSchema)) throw error;
      }
    }
    const reply = await this.withinCap(question, false);
    this.takesSchema ??= false;
    return reply;
  }

  /** Ollama cuts a prompt that is too long in silence, and only its count of input tokens shows it. */
  private checkWhole({ system, prompt, maxOutputTokens }: Question<unknown>, { usage, finishReason }: Reply): void {
    const { model: name, prices } = this.options;
    const { model } = splitModelName(name);
    const { inputTokens: input, outputTokens: output } = usage;
    const stated = findCustomPrice(prices, model, this.services.now())?.contextWindow;
    const isFull = (tokens: number) =>
      stated ? tokens >= stated - 2 : this.services.models.isCompatible(name) && fillsAWindow(tokens);
    const cure = `Raise the window on its server, or state it with "turnreel prices set ${model} --input RATE --output RATE --context-window TOKENS".`;
    if (input && (isFull(input) || isTooFew(input, system + prompt)))
      throw new CutShort(`${name} read only ${formatCount(input)} tokens: its context window cut the prompt. ${cure}`);
    if (finishReason !== 'length') return;
    if (input && output && output < maxOutputTokens && isFull(input + output))
      throw new CutShort(`${name} filled its context window before it had answered. ${cure}`);
    throw new CutShort(
      `${name} used up its ${formatCount(maxOutputTokens)} output tokens before it had answered, as reasoning models can. Raise the output limit (--max-output-tokens).`,
    );
  }

  private async withinCap(question: Question<unknown>, withSchema: boolean): Promise<Reply> {
    const { system, prompt, maxOutputTokens } = question;
    // No token is shorter than a byte.
    const input = Buffer.byteLength(system) + Buffer.byteLength(prompt) + FRAMING_TOKENS;
    const worstUsd = this.costOf({ input, output: maxOutputTokens });
    return this.options.cap.within(worstUsd, () => this.call(question, withSchema, worstUsd));
  }

  private async call(question: Question<unknown>, withSchema: boolean, worstUsd: number): Promise<Reply> {
    const { schema, ...request } = question;
    const { model, cap, signal, timeoutMs = timeoutFor(request.maxOutputTokens) } = this.options;
    signal.throwIfAborted();
    const { generateText, APICallError, Output } = await import('ai');
    // Its warnings go to standard output, where they would spoil a command's JSON.
    globalThis.AI_SDK_LOG_WARNINGS = false;
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      const { text, usage, finishReason } = await generateText({
        ...request,
        // The reply stays text, since some servers take a schema and ignore it.
        output: withSchema
          ? { ...Output.text(), responseFormat: Promise.resolve(responseFormatOf(schema)) }
          : undefined,
        model: this.language,
        maxRetries: 0,
        abortSignal: AbortSignal.any([signal, timeout]),
        experimental_telemetry: { isEnabled: false },
      });
      cap.spentUsd += this.reportedCost(usage) ?? worstUsd;
      return { text, usage, finishReason };
    } catch (error) {
      const failure = APICallError.isInstance(error) ? error : undefined;
      const refusal = (failure?.statusCode ?? 0) >= 400 ? failure : undefined;
      const code = (failure?.cause as NodeJS.ErrnoException | undefined)?.code;
      if (!refusal && !NEVER_CONNECTED.has(code)) cap.spentUsd += worstUsd;
      const cause = timeout.aborted ? `no reply in ${timeoutMs / 1000} s` : this.services.models.describeError(error);
      const message = `${model} failed${refusal ? ` with ${refusal.statusCode}` : ''}: ${cause}`;
      throw new ProviderFailure(message, refusal ?? {}, this.services.now());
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
