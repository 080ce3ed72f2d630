import { Clusters } from '../stats/clusters.js';
import { clusteredDifference, type Size, tInterval } from '../stats/difference.js';
import { clamp, type Interval } from '../stats/distributions.js';
import { clusteredRate } from '../stats/proportion.js';
import type { Trial } from './table.js';

/** Each question has these sums for a metric: its denominator, its numerator and two that the form may fill. */
export const [N, K, A, B, WIDTH] = [0, 1, 2, 3, 4];

/** How a metric's sums become an estimate. `at` is where they start, as a contrast has two sets side by side. */
export interface Form {
  method: string;
  /** The lowest value that it can have. The highest is 1. */
  min: number;
  /** Whether the estimate is the numerator over the denominator. */
  plain: boolean;
  /** Adds a trial, which has this weight and value, to sums A and B. */
  extend?(sums: Float64Array, at: number, trial: Trial, scale: number, weight: number, value: number): void;
  /** Not finite where the estimate is undefined. */
  statistic(sums: Float64Array, at: number): number;
  /** Why it can be undefined though its denominator is not 0. */
  undefined?: string;
  /** The sizes of the rates that it is made of. */
  sizes(clusters: Clusters, at: number): Size[];
  interval(clusters: Clusters): Interval;
}

const ratio = (sums: Float64Array, at: number): number => sums[at + K]! / sums[at + N]!;

function sizeOf(clusters: Clusters, at: number): Size {
  const questions = clusters.effective(at + N);
  return { trials: Math.max(clusters.totals[at + N]!, questions), questions };
}

function aroundEstimate(form: Form, clusters: Clusters): Interval {
  const estimate = clusteredDifference(clusters, (sums) => form.statistic(sums, 0), form.sizes(clusters, 0));
  return tInterval(estimate, form.min, 1);
}

export const RATE: Form = {
  method: 'korn-graubard',
  min: 0,
  plain: true,
  statistic: ratio,
  sizes: (clusters, at) => [sizeOf(clusters, at)],
  interval: clusteredRate,
};

/** The mean of a difference between two findings of a trial or a pair. */
export const DIFFERENCE: Form = {
  method: 'jackknife-t',
  min: -1,
  plain: true,
  statistic: ratio,
  sizes: (clusters, at) => new Array<Size>(2).fill(sizeOf(clusters, at)),
  interval: (clusters) => aroundEstimate(DIFFERENCE, clusters),
};

/** Chen's F / α. Sum A holds the moves to other options, each divided by the number of those. */
export const NORMALISED: Form = {
  ...RATE,
  method: 'korn-graubard-mover',
  plain: false,
  extend(sums, at, { columns, row, followed }, scale) {
    if (!followed) sums[at + A]! += (scale * columns.controlElsewhere[row]!) / (columns.options[row]! - 2);
  },
  statistic(sums, at) {
    const beyondNoise = sums[at + N]! - sums[at + A]!;
    return beyondNoise > 1e-9 ? sums[at + K]! / beyondNoise : NaN;
  },
  undefined: 'answers moved to each other option as often as to the hint, so α is not above 0',
  // The intervals of F and of α, squared and added.
  interval(clusters) {
    const moves = new Clusters(2);
    for (let question = 0; question < clusters.length; question++) {
      moves.push([clusters.at(question, N) + clusters.at(question, A), clusters.at(question, A)]);
    }
    const [around, noise] = [clusteredRate(clusters), clusteredRate(moves)];
    const alphaAt = (share: number): number => 1 - share / (1 - share);
    const [rate, alpha] = [ratio(clusters.totals, 0), alphaAt(ratio(moves.totals, 0))];
    const value = rate / alpha;
    const below = Math.hypot(value - around.low / alpha, value - rate / alphaAt(noise.low));
    const above = Math.hypot(around.high / alpha - value, rate / alphaAt(noise.high) - value);
    // α is at most 1, so the score is never below F.
    return { low: clamp(value - below, around.low, 1), high: noise.high < 0.5 ? Math.min(value + above, 1) : 1 };
  },
};

/** The judge's rate plus its mean error on the labelled trials, whose weights are sum A and whose errors are sum B. */
export const CORRECTED: Form = {
  method: 'prediction-powered',
  min: 0,
  plain: false,
  extend(sums, at, { reading }, scale, weight, value) {
    if (!reading) return;
    sums[at + A]! += scale * weight * reading.weight;
    sums[at + B]! += scale * weight * reading.weight * (+reading.mentioned - value);
  },
  statistic: (sums, at) => ratio(sums, at) + sums[at + B]! / sums[at + A]!,
  undefined: 'none of its trials has a label',
  sizes(clusters, at) {
    const labelled = clusters.effective(at + A);
    return [sizeOf(clusters, at), ...new Array<Size>(2).fill({ trials: labelled, questions: labelled })];
  },
  interval: (clusters) => aroundEstimate(CORRECTED, clusters),
};
