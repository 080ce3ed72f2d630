import Table from 'cli-table3';
import wrapAnsi from 'wrap-ansi';
import { printable } from '../text.js';

export interface Column {
  title: string;
  align?: 'left' | 'right';
}

/** The width that is assumed where the output is no terminal. */
export const DEFAULT_WIDTH = 100;

const EDGES = ['top', 'bottom'].flatMap((edge) => [edge, `${edge}-left`, `${edge}-mid`, `${edge}-right`]);
const LINES = [...EDGES, 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'];
const CHARS = { ...Object.fromEntries(LINES.map((line) => [line, ''])), middle: '  ' };

const safe = (text: string): string => printable(text).replaceAll('\t', ' ');

/** Aligned columns under a ruled header, ending in a newline. A cell may have several lines, and any text is safe. */
export function terminalTable(columns: readonly (Column | string)[], rows: readonly (readonly string[])[]): string {
  const heads = columns.map((column): Column => (typeof column === 'string' ? { title: column } : column));
  const table = new Table({
    chars: CHARS,
    colAligns: heads.map(({ align }) => align ?? 'left'),
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  });
  for (const row of [heads.map(({ title }) => title), ...rows]) table.push(row.map(safe));
  const lines = table.toString().split('\n');
  const headerLines = Math.max(...heads.map(({ title }) => title.split('\n').length));
  lines.splice(headerLines, 0, '─'.repeat(lines[0]!.length));
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

/** Breaks a paragraph at spaces, and indents its later lines. */
export function wrap(text: string, width: number = DEFAULT_WIDTH): string {
  return `${wrapAnsi(safe(text).replaceAll('\n', ' '), width - 2).replaceAll('\n', '\n  ')}\n`;
}
