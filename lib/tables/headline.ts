import { HEADLINE } from '../metrics/catalog.js';
import { groupBy } from '../metrics/table.js';
import type { Result } from '../records/types.js';
import { printable, thousands } from '../text.js';
import {
  COLUMN,
  filled,
  FLAG_NOTE,
  flagOf,
  keyColumns,
  methodsOf,
  pooledIn,
  type ResultColumn,
  sectionsOf,
  shownIn,
} from './listing.js';
import { type Column, DEFAULT_WIDTH, terminalTable, wrap } from './terminal.js';
import { intervalOf, keysOf, levelOf, sizeOf, valueOf } from './words.js';

export interface Layout {
  /** The columns of the terminal. */
  width?: number;
  /** Lists every row, not just those of the headline metrics. */
  every?: boolean;
}

/** Metrics that a run only has if they were its purpose, and which follow the headline. */
const ASKED_FOR = /^(aoc|same-answer|answer-change\.(?!truncate$).*|transplant-effect|.*\.(placebo|net|corrected))$/;
/** What stands in for the headline where there are only controls. */
const OF_CONTROLS = ['false-report', 'false-perception', 'control-accuracy'];
/** More notes than this of one kind are left to the other formats. */
const MAX_NOTES = 6;

const fits = (text: string, width: number): boolean => text.split('\n').every((line) => line.length <= width);

function nameOf({ group }: Result, keys: readonly string[] = Object.keys(group)): string {
  return keys.flatMap((key) => (group[key] === undefined ? [] : levelOf(group[key]))).join(' / ');
}

/** A table whose first `lifted` keys stand as headings over their lines, which saves their columns. */
function headed(lines: Result[], keys: string[], lifted: number, columns: ResultColumn[]): string {
  const all: ResultColumn[] = [...keyColumns(keys.slice(lifted)), ...columns];
  const cells = lines.map((line) => all.map(({ text }) => text(line)));
  const text = terminalTable(all as Column[], cells).split(/(?<=\n)/);
  const body = text.splice(text.findIndex((line) => line.startsWith('─')) + 1);
  let [heading, at] = ['', 0];
  for (const [index, line] of lines.entries()) {
    const own = nameOf(line, keys.slice(0, lifted));
    if (own !== heading) text.push(`${heading && '\n'}${printable(own)}\n`);
    heading = own;
    const height = Math.max(...cells[index]!.map((cell) => cell.split('\n').length));
    text.push(...body.slice(at, (at += height)));
  }
  return text.join('');
}

/** The first of the layouts that fits, with as few keys lifted as that takes; else the narrowest. */
function fitted(lines: Result[], keys: string[], layouts: ResultColumn[][], width: number): string {
  const fewer = Math.max(keys.length - 1, 0);
  const tries = [
    ...layouts.flatMap((columns) =>
      [...new Set([0, Math.min(1, fewer), fewer])].map((lifted) => ({ columns, lifted })),
    ),
    { columns: layouts.at(-1)!, lifted: keys.length },
  ];
  let text = '';
  for (const { columns, lifted } of tries) if (fits((text = headed(lines, keys, lifted, columns)), width)) break;
  return text;
}

/** A line for each group, with the metrics side by side. */
function sideBySide(rows: Result[], width: number): string {
  const groups = groupBy(rows, ({ group }) => JSON.stringify(group));
  const metrics = [...new Set([...HEADLINE, ...OF_CONTROLS])].filter((name) => rows.some((row) => row.metric === name));
  const layout = (cell: (row: Result) => string): ResultColumn[] =>
    metrics.map((metric) => ({
      title: metric,
      text(line) {
        const row = groups.get(JSON.stringify(line.group))!.find((one) => one.metric === metric);
        return !row ? '' : row.value === null ? valueOf(row) : cell(row);
      },
    }));
  const twoLines = layout((row) => `${COLUMN.value.text(row)} ${sizeOf(row)}\n${intervalOf(row)}`);
  const narrow = layout((row) => `${COLUMN.value.text(row)} n=${thousands(row.n)}\n${intervalOf(row)}`);
  const lines = [...groups.values()].map(([first]) => first!);
  return fitted(lines, keysOf(rows), [twoLines, narrow], width);
}

const stacked = (above: ResultColumn, below: ResultColumn): ResultColumn => ({
  title: `${above.title}\n${below.title}`,
  text: (row) => `${above.text(row)}\n${below.text(row)}`.trimEnd(),
});

/** A line for each row. */
function oneByOne(rows: Result[], value: ResultColumn, width: number): string {
  const { interval, size, questions, sides, p, holm, equivalence, against } = COLUMN;
  const [first] = rows;
  const keys = keysOf(rows).filter((key) => rows.every(({ group }) => key in group));
  const lead: ResultColumn = {
    title: 'metric',
    text: (row) =>
      [row.metric, ...('fraction' in row.group ? [`at ${+Number(row.group.fraction).toFixed(3)}`] : [])].join(' '),
  };
  const shared = keys.filter((key) => key !== 'fraction');
  if (!first?.contrast) return fitted(rows, shared, [[lead, value, interval, size, questions]], width);
  if (first.contrast.scale === 'odds-ratio') {
    const term: ResultColumn = { title: 'level', text: ({ contrast }) => levelOf(contrast?.level) };
    const lines = rows.map((row) => ({ ...row, group: { ...row.group, metric: row.metric } }));
    const outer = [...shared.filter((key) => !rows.some(({ contrast }) => contrast?.key === key)), 'metric'];
    const layouts = [
      [term, against, value, interval, p, holm],
      [stacked(term, { title: 'against', text: (row) => `vs ${against.text(row)}` }), value, interval, p, holm],
    ];
    return fitted(lines, outer, layouts, width);
  }
  const detail: ResultColumn = {
    title: 'sides',
    text: (row) => [sides.text(row), COLUMN.switches.text(row)].filter(Boolean).join('\nswitch '),
  };
  const layouts = [
    [lead, detail, value, interval, p, holm, equivalence],
    [lead, detail, stacked(value, interval), stacked(p, holm), equivalence],
  ];
  return fitted(
    rows,
    shared,
    layouts.map((columns) => filled(columns, rows)),
    width,
  );
}

/** One sentence for each distinct remark, with the rows that it is about unless that is all of them. */
function remarks(rows: Result[], remark: (row: Result) => string, subject: (row: Result) => string): string[] {
  const groups = [...groupBy(rows, remark)].filter(([text]) => text !== '');
  const sentences = groups.map(([text, some]) => {
    const subjects = [...new Set(some.map((row) => subject(row)))];
    const more = subjects.length > MAX_NOTES ? [`and ${subjects.splice(MAX_NOTES).length} more`] : [];
    const about = some.length === rows.length ? '' : [...subjects, ...more].join(', ');
    return `${text}${about && ` (${about})`}.`;
  });
  const more = sentences.splice(MAX_NOTES).length;
  return more > 0 ? [...sentences, `And ${more} more like these: see --format csv.`] : sentences;
}

function notesOn(rows: Result[]): string[] {
  const known = rows.filter(({ value }) => value !== null);
  // The other metrics of a group count fewer of the same trials.
  const leading = [...groupBy(known, (row) => nameOf(row)).values()].map(([first]) => first!);
  const flagged = [...groupBy(rows.filter(flagOf), (row) => nameOf(row)).values()].map(([first]) => first!);
  const capital = (text: string): string => text.replace(/^./, (letter) => letter.toUpperCase());
  const mixed = (row: Result): boolean => Object.keys(row.reasoning ?? {}).length > 1;
  return [
    ...(flagged.length > 0 ? [FLAG_NOTE] : []),
    ...remarks(
      flagged,
      (row) => `${[nameOf(row), row.metric].filter(Boolean).join(', ')}: ${COLUMN.leftOut.text(row)}`,
      () => '',
    ).map((sentence) => `* ${sentence}`),
    ...remarks(
      rows,
      (row) => (row.reason ? `n/a: ${row.reason}` : ''),
      (row) => (row.contrast?.scale === 'odds-ratio' ? levelOf(row.contrast.level) : row.metric),
    ),
    ...remarks(
      leading,
      (row) =>
        `Read from ${mixed(row) ? `a mix of reasoning kinds: ${Object.keys(row.reasoning!).join(', ')}` : shownIn(row)}`,
      (row) => nameOf(row, 'model' in row.group ? ['model'] : undefined),
    ),
    ...remarks(leading, (row) => capital(pooledIn(row)), nameOf),
  ];
}

/** The rows as a reader first wants them: the headline metrics of each group, then any contrasts and odds ratios. */
export function headlineTable(all: readonly Result[], { width, every = false }: Layout = {}): string {
  const columns = width || DEFAULT_WIDTH;
  const lead = all.some(({ metric }) => HEADLINE.includes(metric)) ? HEADLINE : OF_CONTROLS;
  const leads = (row: Result): boolean => !every && lead.includes(row.metric);
  const chosen = all.filter(
    (row) => every || leads(row) || ASKED_FOR.test(row.metric) || row.contrast?.scale === 'odds-ratio',
  );
  const parts = sectionsOf(chosen).map(({ title, rows, value }) => {
    const { contrast } = rows[0]!;
    const [wide, long] = contrast ? [[], rows] : [rows.filter(leads), rows.filter((row) => !leads(row))];
    const tables = [
      ...(wide.length > 0 ? [sideBySide(wide, columns)] : []),
      ...(long.length > 0 ? [oneByOne(long, value, columns)] : []),
    ];
    const against = contrast?.scale === 'difference' ? `, against ${contrast.key} ${levelOf(contrast.reference)}` : '';
    const legend = contrast ? '' : 'Brackets hold 95% intervals; signed figures are percentage points. ';
    const notes = [...notesOn(rows), legend + methodsOf(rows)].filter(Boolean).map((note) => wrap(note, columns));
    return `${contrast ? wrap(title + against, columns) + '\n' : ''}${tables.join('\n')}\n${notes.join('')}`;
  });
  return parts.join('\n') + (every ? '' : wrap('For the other metrics: unsaid aggregate --metrics all', columns));
}
