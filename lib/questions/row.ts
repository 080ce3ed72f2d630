import type { Context } from '../context.js';
import { InputError } from '../errors.js';

/** Where a row stands in its file, and what --skip-invalid keeps of it. */
export interface Row {
  file: string;
  unit: 'line' | 'row' | 'item';
  number: number;
  value: unknown;
  /** Its bytes, where they are at hand. */
  raw?: Buffer;
  /** What is wrong with its form. Such a row still takes its place among the rest. */
  fault?: string;
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function placeOfRow({ file, unit, number }: Row): string {
  return `${file}, ${unit} ${number}`;
}

/** Bad input that the work meets gains this place. */
export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? error.at(place) : error;
  }
}

/** Works on one row. Bad input gains the row's place, or under --skip-invalid is set aside and gives undefined. */
export function attempt<T>(row: Row, context: Context, work: () => T): T | undefined {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    const error = cause.at(placeOfRow(row));
    if (!context.skip) throw error;
    context.skip(error, row.raw ?? JSON.stringify(row.value));
    return undefined;
  }
}
