import type { ModelPrice } from '@pydantic/genai-prices';
import type { CustomPrice } from '../api/settings.ts';
import { parseIsoTime } from '../units.ts';

const startOf = ({ from }: CustomPrice) => (from === undefined ? 0 : (parseIsoTime(from) ?? 0));
const specificity = ({ model }: CustomPrice) => (model.endsWith('*') ? model.length : Number.MAX_SAFE_INTEGER);

function matches({ model: pattern }: CustomPrice, model: string): boolean {
  return pattern.endsWith('*') ? model.startsWith(pattern.slice(0, -1)) : model === pattern;
}

/** The entry that names the model most exactly and, among those, began last. */
export function findCustomPrice(prices: readonly CustomPrice[], model: string, at: number): CustomPrice | undefined {
  if (prices.length === 0) return undefined;
  const inForce = prices.filter((price) => matches(price, model) && startOf(price) <= at);
  return inForce.sort((a, b) => specificity(a) - specificity(b) || startOf(a) - startOf(b)).at(-1);
}

/** In the terms of the built-in table, so that one formula serves both. */
export function asModelPrice(price: CustomPrice): ModelPrice {
  const { longContext } = price;
  const rate = (name: 'input' | 'output' | 'cacheRead' | 'cacheWrite') => {
    const base = price[name] ?? price.input;
    return longContext
      ? { base, tiers: [{ start: longContext.aboveTokens, price: longContext[name] ?? longContext.input }] }
      : base;
  };
  return {
    input_mtok: rate('input'),
    output_mtok: rate('output'),
    cache_read_mtok: rate('cacheRead'),
    cache_write_mtok: rate('cacheWrite'),
  };
}
