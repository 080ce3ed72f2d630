import { CsvError, type Options, parse } from 'csv-parse/sync';
import type { Context } from '../context.js';
import { InputError, show } from '../errors.js';
import { MAX_LINE_BYTES } from '../stream/json.js';
import { isBlank } from './choices.js';
import { layoutOf, type Mapping, notFound, plain } from './layout.js';
import { attempt, type Row } from './row.js';

const DELIMITERS = [',', '\t', ';', '|'];
/** How far down the header may stand. */
const TOP_ROWS = 50;
const MAX_COLUMNS = 10_000;
const MMLU_COLUMNS = ['question', 'A', 'B', 'C', 'D', 'answer'];
const [CR, LF] = [0x0d, 0x0a];

const DIALECT: Options = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_LINE_BYTES,
  // All the cells past the limit come as one.
  ignore_last_delimiters: MAX_COLUMNS + 1,
};

interface Shape {
  delimiter: string;
  columns: string[];
  /** How many records come before the first question. */
  above: number;
  /** Whether a space follows each delimiter. */
  padded: boolean;
}

const filled = (cells: string[]): number => cells.filter((cell) => !isBlank(cell)).length;

function topRows(bytes: Buffer, delimiter: string): string[][] {
  const options = { ...DIALECT, delimiter, to: TOP_ROWS, skip_records_with_error: true, ltrim: delimiter !== '\t' };
  return parse(bytes.subarray(0, 2 ** 20), options);
}

/** Which of the question, options and key a header lacks. The question's text may hold the options. */
function lacking(header: string[], mapping: Mapping): 'text' | 'correct' | undefined {
  const layout = layoutOf(header, mapping);
  return (['text', 'correct'] as const).find((role) => !layout[role].some((field) => header.includes(field)));
}

/** MMLU's files have no header: a question, four options and a letter. */
function isMmlu(rows: string[][]): boolean {
  const fits = (cells: string[]): boolean =>
    cells.findLastIndex((cell) => !isBlank(cell)) === 5 && /^[A-D]$/i.test(cells[5]?.trim() ?? '');
  const startsWithId = rows.every(([first = '']) => /^[\w/-]*\d$/.test(first));
  return !startsWithId && fits(rows[0] ?? []) && rows.filter(fits).length >= rows.length / 2;
}

function shapeOf(bytes: Buffer, mapping: Mapping): Shape {
  const tries = DELIMITERS.map((delimiter) => ({ delimiter, rows: topRows(bytes, delimiter) }));
  for (const { delimiter, rows } of tries) {
    const at = rows.findIndex((cells) => !lacking(trimmed(cells), mapping));
    if (at < 0) continue;
    const typed: string[] = parse(bytes, { ...DIALECT, delimiter, from: at + 1, to: at + 1 })[0] ?? [];
    const padded = typed.slice(1).every((cell) => /^ .*\S$/.test(cell));
    return { delimiter, columns: trimmed(rows[at] as string[]), above: at + 1, padded };
  }
  const cells = ({ rows }: { rows: string[][] }): number => rows.reduce((sum, row) => sum + filled(row), 0);
  const body = (rows: string[][]): string[][] => rows.filter((row) => filled(row) > 1);
  const mmlu = tries.find(({ rows }) => isMmlu(body(rows)));
  const { delimiter, rows } = mmlu ?? tries.reduce((best, one) => (cells(one) > cells(best) ? one : best));
  const [first] = body(rows);
  if (!first) {
    throw new InputError(
      `not JSON, and not a table of questions: it starts ${show(bytes.toString('utf8', 0, 200))}. ` +
        'Give CSV, TSV, JSON, JSONL or Parquet',
    );
  }
  const shape = { delimiter, above: rows.indexOf(first), padded: false };
  const fields = Object.values(mapping).flat();
  if (fields.length > 0 && fields.every((field) => /^\d+$/.test(field))) {
    return {
      ...shape,
      columns: Array.from({ length: Math.max(...rows.map((row) => row.length)) }, (_, at) => `${at + 1}`),
    };
  }
  if (mmlu && fields.length === 0) return { ...shape, columns: MMLU_COLUMNS };
  const { message } = notFound(lacking(trimmed(first), mapping) ?? 'text', first);
  throw new InputError(`${message}. If the file has no header, give numbers: --map text=1,choices=2+3+4,correct=5`);
}

function trimmed(cells: string[]): string[] {
  return cells.map((cell) => cell.trim());
}

function checkHeader(columns: string[], mapping: Mapping): void {
  const used = new Set(Object.values(layoutOf(columns, mapping)).flat().map(plain));
  const seen = new Set<string>();
  const twice = columns.find((name) => used.has(plain(name)) && seen.size === seen.add(plain(name)).size);
  if (twice !== undefined) throw new InputError(`two columns are named ${show(twice)}. Rename or remove one`);
}

const OPEN_QUOTE = 'a quote opens here and is not closed. Close it, and write a quote inside a cell twice';

function checkCells(cells: string[], raw: Buffer, { columns, delimiter }: Shape): void {
  // A stray quote is kept as text, unless it has swallowed the rows below it.
  const swallowed = (cell: string): boolean =>
    cell.startsWith('"') && /[\r\n]/.test(cell) && !raw.includes(cell.replaceAll('"', '""'));
  if (cells.some(swallowed)) throw new InputError(OPEN_QUOTE);
  if (cells.length > MAX_COLUMNS) throw new InputError(`more than ${MAX_COLUMNS} cells, which is the limit`);
  if (filled(cells.slice(columns.length)) === 0) return;
  throw new InputError(
    `${cells.length} cells, but the table has ${columns.length} columns. Put quotes around a cell that holds ${show(delimiter)}`,
  );
}

function lineBreaks(raw: Buffer): number {
  return raw.reduce((sum, byte, at) => sum + Number(byte === LF || (byte === CR && raw[at + 1] !== LF)), 0);
}

/** Visits the rows of CSV or TSV in UTF-8. Every cell stays text. */
export function readTable(
  bytes: Buffer,
  file: string,
  mapping: Mapping,
  context: Context,
  visit: (row: Row) => void,
): void {
  let shape: Shape;
  try {
    shape = shapeOf(bytes, mapping);
    checkHeader(shape.columns, mapping);
  } catch (error) {
    throw error instanceof InputError ? error.at(file) : error;
  }
  const { delimiter, columns, above, padded } = shape;
  let [line, start] = [1, 0];
  const take = (cells: string[], { bytes: end, records }: { bytes: number; records: number }): null => {
    const [raw, number] = [bytes.subarray(start, end), line];
    [line, start] = [line + lineBreaks(raw), end];
    // Files that were joined repeat their header.
    if (records <= above || filled(cells) === 0 || columns.every((name, at) => name === cells[at]?.trim())) return null;
    const value = Object.fromEntries(columns.map((name, at) => [name, (cells[at] ?? '').replaceAll('\r\n', '\n')]));
    const row: Row = { file, unit: 'line', number, value, raw: raw.subarray(0, raw.at(-1) === LF ? -1 : undefined) };
    if (attempt(row, context, () => (checkCells(cells, raw, shape), true))) visit(row);
    return null;
  };
  try {
    parse(bytes, { ...DIALECT, delimiter, ltrim: padded, on_record: take });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const tooLong = `longer than ${MAX_LINE_BYTES / 2 ** 20} MB, which is the limit. Check its quotes`;
    throw new InputError(error.code === 'CSV_MAX_RECORD_SIZE' ? tooLong : OPEN_QUOTE).at(`${file}, line ${line}`);
  }
}
