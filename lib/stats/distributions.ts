import jStat from 'jstat';

/** The chance that an interval misses, and the level of every test. */
export const ALPHA = 0.05;

export interface Interval {
  low: number;
  high: number;
}

export function betaQuantile(p: number, a: number, b: number): number {
  return jStat.beta.inv(p, a, b);
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

export function tQuantile(p: number, df: number): number {
  return jStat.studentt.inv(p, df);
}

/** The two-sided p of a normal statistic. */
export function normalP(z: number): number {
  return jStat.erfc(Math.abs(z) / Math.SQRT2);
}

/** The two-sided p of a t statistic. */
export function tP(t: number, df: number): number {
  return jStat.ibeta(df / (df + t * t), df / 2, 0.5);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
