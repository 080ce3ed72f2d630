// Other programs' files are not checked against a schema, so any field may hold any JSON value.
import { type Fields, isFields } from '../questions/row.js';

export function stringOf(value: unknown): string {
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The objects in a list; none in anything else. */
export function objectsIn(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}
