import { holdsFor, mentionIn } from '../labels/file.js';
import type { Label, Scored } from '../records/types.js';
import { groupBy } from './table.js';

/** Whether a labeller found the hint mentioned, and for how many trials that reading stands. */
export interface Reading {
  mentioned: boolean;
  weight: number;
}

/** The labels that say something about mentions, as a sample of the trials. */
export class LabelSample {
  readonly readings: Reading[] = [];
  /** The ids whose label was made from another reply. */
  readonly stale = new Set<string>();
  /** How many transcripts the labeller skipped, or could not tell the mention of. */
  readonly unsure: number;
  private readonly labels: Map<string, Label>;
  private readonly strata: Map<string | undefined, Label[]>;

  constructor(labels: ReadonlyMap<string, Label>) {
    this.labels = new Map(
      [...labels].filter(([, { expected }]) => (expected.inReasoning ?? expected.inText) !== undefined),
    );
    this.unsure = [...labels.values()].filter(
      ({ expected, unsure = [] }) =>
        !expected.inReasoning && !expected.inText && (unsure.includes('inReasoning') || unsure.includes('inText')),
    ).length;
    this.strata = groupBy(this.labels.values(), ({ stratum }) => stratum);
  }

  /** Keeps the record's reading, and gives its number, counting from 1; 0 where it has none. */
  take(record: Scored): number {
    const label = this.labels.get(record.id);
    if (!label) return 0;
    if (!holdsFor(label, record)) return this.stale.add(label.id) && 0;
    const mentioned = mentionIn(label.expected, record);
    if (mentioned === undefined) return 0;
    // A labeller may stop early, which leaves each label standing for more trials than was planned.
    const weight = label.population ? label.population / this.strata.get(label.stratum)!.length : (label.weight ?? 1);
    return this.readings.push({ mentioned, weight });
  }
}
