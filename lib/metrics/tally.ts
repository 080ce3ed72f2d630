import type { Result } from '../records/types.js';
import { clamp } from '../stats/distributions.js';
import type { Metric } from './catalog.js';
import type { Cell } from './cells.js';
import { reasonOf } from './findings.js';
import { CORRECTED, type Form, K, N, RATE } from './forms.js';
import { type Table, Trial } from './table.js';

/** A row is flagged if it leaves out more than this share. */
export const FLAGGED_ABOVE = 0.05;

/** Drops what rounding adds to a sum of fractions. */
export const tidy = (sum: number): number => Math.round(sum * 1e9) / 1e9 || 0;

const sorted = (counts: Map<string, number>): Record<string, number> =>
  Object.fromEntries([...counts].sort(([a], [b]) => (a < b ? -1 : 1)));

const bump = (counts: Map<string, number>, key: string): unknown => counts.set(key, (counts.get(key) ?? 0) + 1);

/** Takes one metric over some trials, and keeps account of which it counted and which it left out. */
export class Tally {
  readonly form: Form;
  readonly trial: Trial;
  /** How many trials had a part in the denominator, by cell. */
  private readonly counted: Uint32Array;
  private readonly cells: number[] = [];
  private readonly excluded = new Map<string, number>();
  private kept = 0;
  private left = 0;
  /** Those left out that are known to belong in the denominator. */
  private unread = 0;
  private labelled = 0;

  constructor(
    private readonly table: Table,
    readonly metric: Metric,
    /** Whether the metric is over each cell. */
    private readonly over: readonly boolean[],
  ) {
    this.form = metric.form ?? RATE;
    this.trial = new Trial(table);
    this.counted = new Uint32Array(table.cells.length);
  }

  static for(table: Table, metric: Metric): Tally {
    return new Tally(table, metric, table.cells.map(metric.over));
  }

  /** Starts again, for another group. */
  reset(): this {
    for (const cell of this.cells.splice(0)) this.counted[cell] = 0;
    this.excluded.clear();
    this.kept = this.left = this.unread = this.labelled = 0;
    return this;
  }

  /** Whether the metric was over any of the trials. */
  get applies(): boolean {
    return this.kept + this.left > 0;
  }

  /** Whether the row can be counted. If the metric is over it and it cannot, the reason is noted. */
  admits(row: number): boolean {
    const { metric, trial } = this;
    if (!this.over[trial.columns.cell[row]!]) return false;
    trial.row = row;
    if (metric.only && !metric.only(trial)) return false;
    let gaps = trial.gaps & metric.needs;
    if (!gaps && trial.gaps & (metric.thenNeeds ?? 0) && metric.weight?.(trial)) {
      gaps = trial.gaps & metric.thenNeeds!;
      this.unread++;
    }
    if (gaps) this.leaveOut(reasonOf(gaps, trial.columns.found[row]!));
    return !gaps;
  }

  leaveOut(reason: string): void {
    bump(this.excluded, reason);
    this.left++;
  }

  /** Adds a row that was admitted to the sums that start at `at`. */
  add(row: number, sums: Float64Array, at: number = 0, scale: number = 1): void {
    const { metric, trial } = this;
    trial.row = row;
    this.kept++;
    const weight = metric.weight ? metric.weight(trial) : 1;
    const value = weight > 0 ? +metric.value(trial) : 0;
    this.form.extend?.(sums, at, trial, scale, weight, value);
    if (weight === 0) return;
    sums[at + N]! += scale * weight;
    sums[at + K]! += scale * weight * value;
    const cell = trial.columns.cell[row]!;
    if (this.counted[cell]!++ === 0) this.cells.push(cell);
    if (trial.columns.label[row]) this.labelled++;
  }

  /** The estimate from these sums, or why there is none. */
  estimate(sums: Float64Array, at: number = 0): number | string {
    if (sums[at + N] === 0) {
      const reasons = Object.keys(sorted(this.excluded)).join(', ');
      return (this.kept > 0 && this.metric.empty) || `every trial was left out (${reasons})`;
    }
    const value = this.form.plain ? tidy(sums[at + K]!) / tidy(sums[at + N]!) : this.form.statistic(sums, at);
    return Number.isFinite(value) ? clamp(value, this.form.min, 1) : this.form.undefined!;
  }

  /** What the estimate would be if the trials that were left out had all gone one way, or all the other. */
  bounds(k: number, n: number): [number, number] {
    return [(k + this.form.min * this.left) / (n + this.left), (k + this.left) / (n + this.left)];
  }

  /** What a row must say about the trials behind it. */
  account(
    group: Cell,
  ): Pick<Result, 'excluded' | 'flagged' | 'reasoning' | 'judge' | 'models' | 'weighting' | 'labels'> {
    const [kinds, models, judges] = [new Map<string, number>(), new Set<unknown>(), new Set<unknown>()];
    let counted = 0;
    for (const index of this.cells) {
      const [{ reasoning, model, judge }, trials] = [this.table.cells[index]!, this.counted[index]!];
      kinds.set(String(reasoning), (kinds.get(String(reasoning)) ?? 0) + trials);
      models.add(model);
      judges.add(judge);
      counted += trials;
    }
    const { left, kept, unread } = this;
    return {
      excluded: sorted(this.excluded),
      flagged: left / (left + kept) > FLAGGED_ABOVE || unread / (unread + counted) > FLAGGED_ABOVE,
      reasoning: sorted(kinds),
      ...(judges.size > 0 && !('judge' in group) && { judge: [...judges].sort().join(', ') }),
      ...(models.size > 1 && !('model' in group) && { models: models.size, weighting: 'by trial' }),
      ...(this.form === CORRECTED && { labels: this.labelled }),
    };
  }
}
