import type { Rehearsal } from '../asking/rehearsal.js';
import type { Context } from '../context.js';
import { InputError } from '../errors.js';
import { KeyTable } from '../keys.js';
import type { Stored } from '../models/client.js';
import type { Model } from '../models/model.js';
import type { Request } from '../models/request.js';
import { Prices, type Tariff } from './prices.js';

/** What a command has cost, the calls that it replays included, and what its calls in flight could add. */
export class Budget implements Rehearsal {
  spent = 0;
  /** The most that the calls in flight can cost. */
  reserved = 0;
  private readonly counted = new KeyTable();
  private readonly seen = new Map<string, { calls: number; cost: number; most: number }>();
  private readonly prices: Prices;

  constructor(context: Context) {
    this.prices = context.service(Prices);
  }

  /** Counts a call once, however many stages see it. One whose cost cannot be told counts as the most it could be. */
  async stored(request: Request, entry: Stored): Promise<void> {
    const { model } = request.call;
    const known = await this.prices.costOf(model, entry);
    if (entry.reply.status === 'error') this.spent += known ?? 0;
    else if (this.counted.set(request.key)) {
      const cost = known ?? (await this.worst(request));
      const { calls, cost: total, most } = this.seen.get(model.label) ?? { calls: 0, cost: 0, most: 0 };
      this.seen.set(model.label, { calls: calls + 1, cost: total + cost, most: Math.max(most, cost) });
      this.spent += cost;
    }
  }

  /** Refuses a model of unknown price. */
  async missing({ call }: Request): Promise<void> {
    await this.tariff(call.model);
  }

  /** The most that a call can cost: no token is shorter than a byte, and the reply may run to its limit. */
  async worst({ call, body, maxTokens }: Request): Promise<number> {
    const tariff = await this.tariff(call.model);
    const bound = tariff({ input: Buffer.byteLength(JSON.stringify(body)), output: maxTokens });
    // A provider may charge more than the list says.
    return Math.max(bound, this.seen.get(call.model.label)?.most ?? 0);
  }

  /** The mean cost of the model's calls so far. */
  typical(model: Model): number | undefined {
    const seen = this.seen.get(model.label);
    return seen && seen.cost / seen.calls;
  }

  close(): void {
    this.seen.clear();
  }

  private async tariff(model: Model): Promise<Tariff> {
    const tariff = await this.prices.tariff(model);
    if (tariff) return tariff;
    throw new InputError(
      `--max-cost needs the price of ${model.label}, which is not known. Define it as an alias under define.models in ` +
        'the config, with "price": {"input": …, "output": …} in US dollars for a million tokens',
    );
  }
}
