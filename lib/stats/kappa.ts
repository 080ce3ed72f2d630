import { type Clusters, jackknife, ROUNDING } from './clusters.js';
import type { Interval } from './distributions.js';
import { clusteredRate } from './proportion.js';

/** Each question's sums are its pairs, those that differ, and then the two readers' counts of each class in turn. */
export const KAPPA = { pairs: 0, differing: 1, classes: 2 } as const;

function differingByChance(sums: Float64Array): number {
  let same = 0;
  for (let at = KAPPA.classes; at < sums.length; at += 2) same += sums[at]! * sums[at + 1]!;
  return 1 - same / sums[KAPPA.pairs]! ** 2;
}

const kappaOf = (sums: Float64Array): number =>
  1 - sums[KAPPA.differing]! / sums[KAPPA.pairs]! / differingByChance(sums);

/**
 * Cohen's κ; undefined where both readers use one class alone. It is 1 − d / e for a rate d of disagreement, so its
 * interval is that of a rate with the jackknife variance of κ. Unlike κ ± 1.96 errors, that does not collapse at κ = 1.
 */
export function kappa(clusters: Clusters): (Interval & { value: number }) | undefined {
  const chance = differingByChance(clusters.totals);
  if (!(chance > ROUNDING)) return undefined;
  const { variance, carriers } = jackknife(clusters, kappaOf);
  const { low, high } = clusteredRate(clusters, { variance: variance * chance ** 2, carriers });
  return { value: kappaOf(clusters.totals), low: Math.max(1 - high / chance, -1), high: 1 - low / chance };
}
