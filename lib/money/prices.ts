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

  /** What a stored call cost, with its failed tries. The provider's own figure comes first; undefined if none tells. */
  async costOf(
    model: Model,
    { reply, wasted, batch }: Pick<Entry, 'reply' | 'wasted' | 'batch'>,
  ): Promise<number | undefined> {
    const tariff = await this.tariff(model);
    const of = (usage?: Usage): number | undefined =>
      usage?.cost ?? (tariff && usage?.output !== undefined ? tariff(usage) * (batch ? BATCH_DISCOUNT : 1) : undefined);
    const cost = of(reply?.usage);
    return wasted && (cost !== undefined || reply?.status === 'error') ? (cost ?? 0) + (of(wasted) ?? 0) : cost;
  }

  close(): void {
    this.tariffs.clear();
  }
}
