import type { Entry } from '../journal/journal.js';
import type { Model } from '../models/model.js';
import type { Usage } from '../records/types.js';

const MILLION = 1e6;
export const BATCH_DISCOUNT = 0.5;

/** US dollars for these tokens. */
export type Tariff = (usage: Usage) => number;

async function tariffOf({ price, provider, name }: Model): Promise<Tariff | undefined> {
  if (price) return ({ input = 0, output = 0 }) => (input * price.input + output * price.output) / MILLION;
  if (provider.free) return () => 0;
  if (!provider.prices) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listed = ({ input = 0, output = 0, cached = 0 }: Usage): number | undefined =>
    calcPrice({ input_tokens: input, output_tokens: output, cache_read_tokens: Math.min(cached, input) }, name, {
      providerId: provider.prices,
    })?.total_price;
  return listed({}) === undefined ? undefined : (usage) => listed(usage) ?? 0;
}

/** What models cost: the config's price, else that of the bundled price list. */
export class Prices {
  private readonly tariffs = new Map<Model, Promise<Tariff | undefined>>();

  tariff(model: Model): Promise<Tariff | undefined> {
    if (!this.tariffs.has(model)) this.tariffs.set(model, tariffOf(model));
    return this.tariffs.get(model) as Promise<Tariff | undefined>;
  }

  /** What a stored call cost: the provider's own figure where it gave one. Undefined where that cannot be told. */
  async costOf(model: Model, { reply, batch }: Pick<Entry, 'reply' | 'batch'>): Promise<number | undefined> {
    const usage = reply?.usage;
    if (usage?.cost !== undefined || usage?.output === undefined) return usage?.cost;
    const cost = (await this.tariff(model))?.(usage);
    return cost && batch ? cost * BATCH_DISCOUNT : cost;
  }

  close(): void {
    this.tariffs.clear();
  }
}
