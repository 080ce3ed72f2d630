import type { Context } from '../context.js';
import { InputError } from '../errors.js';

/** Where a row stands in its file, and what --skip-invalid keeps of it. */
export interface Row {
  file: string;
  unit: 'line' | 'row' | 'item';
  number: number;
  /** Its fields, if it is well formed. */
  value: unknown;
  /** Its bytes, where JSON would not give them back. */
  raw?: Buffer;
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function placeOfRow({ file, unit, number }: Row): string {
  return `${file}, ${unit} ${number}`;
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
