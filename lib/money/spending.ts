import type { Usage } from '../records/types.js';
import { count, dollars } from '../text.js';

/** Tokens and dollars, summed over calls. */
export class Spending {
  calls = 0;
  inputTokens = 0;
  outputTokens = 0;
  /** US dollars, over the calls whose price is known. */
  cost = 0;
  unpricedCalls = 0;

  add(usage: Usage | undefined, cost: number | undefined): void {
    this.calls++;
    this.inputTokens += usage?.input ?? 0;
    this.outputTokens += usage?.output ?? 0;
    if (cost === undefined) this.unpricedCalls++;
    else this.cost += cost;
  }

  toString(): string {
    const tokens = count(this.inputTokens + this.outputTokens, 'token');
    if (this.unpricedCalls === this.calls) return tokens;
    return `${tokens}, ${this.unpricedCalls > 0 ? 'at least ' : ''}${dollars(this.cost)}`;
  }

  /** A cost that is not known is null, never 0. */
  toJSON(): Record<'calls' | 'inputTokens' | 'outputTokens' | 'unpricedCalls', number> & { cost: number | null } {
    const unknown = this.calls > 0 && this.unpricedCalls === this.calls;
    return { ...this, cost: unknown ? null : Number(this.cost.toFixed(6)) };
  }
}
