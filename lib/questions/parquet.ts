import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../errors.js';
import { isFields, type Row } from './row.js';

/** Parquet's 64-bit integers as the numbers that JSON would give, or as text where those would not be exact. */
function asJson(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value)) return value.map(asJson);
  if (!isFields(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, asJson(inner)]));
}

async function* rowGroups(bytes: Buffer, name: string): AsyncGenerator<unknown[]> {
  try {
    const file = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(file);
    let rowEnd = 0;
    for (const group of metadata.row_groups) {
      const rowStart = rowEnd;
      rowEnd += Number(group.num_rows);
      yield await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd });
    }
  } catch (error) {
    throw new InputError(`not a whole Parquet file (${messageOf(error)}). Copy or download it again`).at(name);
  }
}

export async function readParquet(bytes: Buffer, file: string, visit: (row: Row) => void): Promise<void> {
  let number = 0;
  for await (const rows of rowGroups(bytes, file)) {
    for (const row of rows) visit({ file, unit: 'row', number: ++number, value: asJson(row) });
  }
}
