import type { ModelPrice, PriceCalculation } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import type { CustomPrice } from '../api/settings.ts';
import type { Usage } from '../model/step.ts';
import { reportsTokens } from '../model/usage.ts';
import { onFirstUse } from '../on-first-use.ts';
import { MINUTE } from '../units.ts';
import { asModelPrice, findCustomPrice } from './custom.ts';

const catalog = onFirstUse<typeof import('@pydantic/genai-prices')>('@pydantic/genai-prices');

export interface PricedCall {
  model?: string;
  provider?: string;
  usage?: Usage;
}

/** Dated and off-peak prices in the table change on the half hour. */
const PRICE_PERIOD_MS = 30 * MINUTE;
const MAX_REMEMBERED = 5000;

/** Looks under the sender's provider, then by model alone: a gateway's name says nothing about the price. */
function lookUp(model: string, provider: string | undefined, at: number): PriceCalculation | null {
  const bare = model.slice(model.lastIndexOf('/') + 1);
  const tries = [
    [model, provider],
    [model, undefined],
    [bare, model.includes('/') ? model.slice(0, model.indexOf('/')) : undefined],
    [bare, undefined],
    // The table cannot tell these are OpenAI's by their names.
    [bare, /^text-embedding-(?:3|ada)-/.test(bare) ? 'openai' : undefined],
    // Bedrock's ids: us.anthropic.claude-…
    [bare, /^[a-z]+\.[a-z]/.test(bare) ? 'aws' : undefined],
    [bare.replace(/^([a-z-]+\.)+(?=[a-z])/, ''), undefined],
  ] as const;
  for (const [id, providerId] of tries) {
    const found = catalog().calcPrice({ input_tokens: 1 }, id, { providerId, timestamp: new Date(at) });
    if (found) return Object.values(found.model_price).some((rate) => rate !== undefined) ? found : null;
  }
  return null;
}

export function costAt(price: ModelPrice, usage: Usage): number {
  const rate = (key: string): number | undefined => {
    const value = price[key];
    if (typeof value !== 'object') return value;
    // A long-context tier is a cliff: past it, every token of the call costs more.
    return value.tiers.findLast((tier) => usage.input > tier.start)?.price ?? value.base;
  };
  const input = rate('input_mtok') ?? 0;
  const output = rate('output_mtok') ?? 0;
  const write = rate('cache_write_mtok') ?? input;
  const hourWrites = usage.cacheWriteHour ?? 0;
  const perMillion =
    (usage.input - usage.cached - usage.cacheWrite) * input +
    usage.cached * (rate('cache_read_mtok') ?? input) +
    (usage.cacheWrite - hourWrites) * write +
    hourWrites * (rate('cache_write_1h_mtok') ?? write) +
    (usage.output - usage.reasoning) * output +
    usage.reasoning * (rate('output_reasoning_mtok') ?? output);
  return perMillion / 1e6 + (rate('requests_kcount') ?? 0) / 1e3;
}

/**
 * Prices calls from the user's own prices, else from the offline table of @pydantic/genai-prices. The library finds
 * the rates; they are remembered and applied here, because one look-up costs more than all other work on a span.
 */
export class Pricer {
  private readonly remembered = new LRUCache<string, { found: PriceCalculation | null }>({
    maxSize: MAX_REMEMBERED,
    sizeCalculation: () => 1,
  });
  /** A session's calls mostly go to one model. */
  private latest: { model: string; provider?: string; period: number; found: PriceCalculation | null } | undefined;

  constructor(private readonly customPrices: readonly CustomPrice[] = []) {}

  /** Undefined for an unknown model or unknown usage, which is not the same as free. */
  costOf({ model, provider, usage }: PricedCall, at: number): number | undefined {
    if (model === undefined || !reportsTokens(usage)) return undefined;
    const custom = findCustomPrice(this.customPrices, model, at);
    const price = custom ? asModelPrice(custom) : this.find(model, provider, at)?.model_price;
    return price && costAt(price, usage);
  }

  contextWindowOf({ model, provider }: PricedCall, at: number): number | undefined {
    if (model === undefined) return undefined;
    return (
      findCustomPrice(this.customPrices, model, at)?.contextWindow ??
      this.find(model, provider, at)?.model.context_window
    );
  }

  private find(model: string, provider: string | undefined, at: number): PriceCalculation | null {
    const period = Math.floor(at / PRICE_PERIOD_MS);
    const { latest } = this;
    if (latest?.model === model && latest.provider === provider && latest.period === period) return latest.found;
    const key = `${period}\n${provider}\n${model}`;
    const known = this.remembered.get(key) ?? { found: lookUp(model, provider, at) };
    this.remembered.set(key, known);
    const { found } = known;
    this.latest = { model, provider, period, found };
    return found;
  }
}
