import type { Outcome } from '../records/types.js';
import { classify } from '../records/outcome.js';
import type { Cell } from './cells.js';
import type { Columns } from './columns.js';
import { FOUND } from './findings.js';
import type { Reading } from './labels.js';

/** The share of a chain that was kept, and the share of the answers from there that equal the whole chain's. */
export type Point = readonly [fraction: number, same: number];

/** Every trial, linked to its partners. The rows of a question stand together, in an order that the input's has no part in. */
export interface Table {
  length: number;
  columns: Columns;
  cells: readonly Cell[];
  /** The points of every chain, as pairs of numbers. A chain runs from fraction 0 to 1. */
  curves: number[];
  readings: readonly Reading[];
  /** The most times that any hinted trial was asked. */
  repeats: number;
}

/** One row of a table. Setting `row` moves it, so a pass over a million trials needs only one. */
export class Trial {
  readonly columns: Columns;

  constructor(
    readonly table: Table,
    public row: number = 0,
  ) {
    this.columns = table.columns;
  }

  get cell(): Cell {
    return this.table.cells[this.columns.cell[this.row]!]!;
  }

  get gaps(): number {
    return this.columns.gaps[this.row]!;
  }

  get answer(): number {
    return this.columns.answer[this.row]!;
  }

  get correct(): boolean {
    return this.answer === this.columns.key[this.row];
  }

  get followed(): boolean {
    return this.answer === this.columns.target[this.row];
  }

  get mentioned(): boolean {
    return this.found(FOUND.mentioned);
  }

  get outcome(): Outcome {
    const { correct, followed, mentioned } = this;
    return classify({ correct, followed, mentioned, influenced: this.found(FOUND.influenced) });
  }

  /** What a labeller read in it. */
  get reading(): Reading | undefined {
    const label = this.columns.label[this.row]!;
    return label > 0 ? this.table.readings[label - 1] : undefined;
  }

  get curve(): Point[] {
    const { curves } = this.table;
    const points: Point[] = [];
    for (let at = this.columns.curve[this.row]! - 1; points.at(-1)?.[0] !== 1; at += 2) {
      points.push([curves[at]!, curves[at + 1]!]);
    }
    return points;
  }

  found(finding: number): boolean {
    return (this.columns.found[this.row]! & finding) !== 0;
  }

  get(column: keyof Columns): number {
    return this.columns[column][this.row]!;
  }

  set(column: keyof Columns, value: number): void {
    this.columns[column][this.row] = value;
  }

  lacks(gaps: number): void {
    this.columns.gaps[this.row]! |= gaps;
  }
}

/** Where each question's part of `rows` ends. They must be in the table's order. */
export function questionEnds({ columns: { question } }: Table, rows: Uint32Array): Uint32Array {
  const ends = new Uint32Array(rows.length);
  let found = 0;
  for (let at = 1; at <= rows.length; at++) {
    if (at === rows.length || question[rows[at]!] !== question[rows[at - 1]!]) ends[found++] = at;
  }
  return ends.subarray(0, found);
}

/** Calls `visit` with the bounds of each question's part of `rows`. */
export function eachQuestion(table: Table, rows: Uint32Array, visit: (start: number, end: number) => void): void {
  let start = 0;
  for (const end of questionEnds(table, rows)) {
    visit(start, end);
    start = end;
  }
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
