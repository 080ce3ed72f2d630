import * as Plot from '@observablehq/plot';
import type { Result } from '../../records/types.js';
import { intervalOf, isSigned, sizeOf } from '../../tables/words.js';
import type { Html } from '../html.js';
import { isDefined, type Point, shownValue, tipOf, typeset } from '../point.js';
import { Canvas, COLOURS, fitted, footOf, type Heading, percentTick, TOP, WIDTH, widthOf } from './canvas.js';

export interface Bar extends Point {
  colour?: string;
  /** A heading that stands above the first bar that has it. */
  section?: string;
}

const LONGEST_LABEL = 168;
const AXIS = 26;

/** Round ends that hold every interval and zero. */
function domainOf(rows: Result[]): [number, number] {
  const low = Math.min(0, ...rows.map((row) => row.low ?? row.value ?? 0));
  const high = Math.max(0, ...rows.map((row) => row.high ?? row.value ?? 0));
  const step = high - low > 0.6 ? 0.25 : high - low > 0.2 ? 0.1 : 0.05;
  return [Math.floor(low / step - 0.02) * step, Math.max(Math.ceil(high / step), 1) * step];
}

/** One line for each estimate: a bar for a rate or a dot for a difference, its interval, its value and its counts. */
export function bars(heading: Heading, points: readonly Bar[]): Html {
  const lines = points.flatMap((bar, index) =>
    bar.section !== undefined && bar.section !== points[index - 1]?.section ? [bar.section, bar] : [bar],
  );
  const signed = points.some(({ row }) => isSigned(row));
  const pitch = lines.length > 5 ? 23 : 30;
  const widest = (text: (bar: Bar) => string, fontSize?: number): number =>
    Math.max(...points.map((bar) => widthOf(text(bar), fontSize)));
  const detail = ({ row }: Bar): string => (signed ? `${typeset(intervalOf(row))}  ${sizeOf(row)}` : sizeOf(row));
  const valueEnd = WIDTH - widest(detail, 11) - 6;
  const margins = {
    marginTop: TOP,
    marginBottom: AXIS + footOf(points),
    marginLeft:
      Math.min(
        widest(({ label }) => label),
        signed ? LONGEST_LABEL - 28 : LONGEST_LABEL,
      ) + 14,
    marginRight: WIDTH - valueEnd + 58,
  };
  const canvas = new Canvas(heading, TOP + lines.length * pitch + margins.marginBottom, margins);

  const placed = lines.flatMap((line, index) => {
    const y = TOP + (index + 0.5) * pitch;
    if (typeof line === 'string') {
      canvas.text(fitted(line, WIDTH * 0.9), 0, y + 2, { fontWeight: 700 });
      return [];
    }
    const flagged = line.row.flagged ? 7 : 0;
    canvas.text(fitted(line.label, margins.marginLeft - 13), 0, y);
    canvas.text(shownValue(line.row), valueEnd - 6 + flagged, y, { textAnchor: 'end', fontWeight: 700 });
    canvas.aside(detail(line), WIDTH, y, { textAnchor: 'end' });
    canvas.link({ view: line.view, tip: tipOf(line), box: [0, y - pitch / 2, WIDTH, pitch] });
    return isDefined(line) ? [{ ...line.row, at: index + 0.5, colour: line.colour ?? COLOURS.sky }] : [];
  });

  const domain = signed ? domainOf(placed) : [0, 1];
  const roomy = WIDTH - margins.marginLeft - margins.marginRight > 190;
  const ticks = signed ? (roomy ? 5 : 3) : roomy ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1];
  const share = points[0]?.row.metric === 'aoc' ? String : percentTick;
  const tickFormat = signed ? (x: number): string => typeset(`${x > 0 ? '+' : ''}${+(x * 100).toFixed(1)}`) : share;
  const half = Math.min(9 / pitch, 0.33);
  canvas.add(
    Plot.gridX({ ticks }),
    Plot.axisX({ ticks, tickFormat, tickSize: 0, tickPadding: 7, fontSize: 11, label: null }),
    signed
      ? null
      : Plot.rect(placed, { x1: 0, x2: 'value', y1: ({ at }) => at - half, y2: ({ at }) => at + half, fill: 'colour' }),
    Plot.ruleX([0], { strokeOpacity: 0.6 }),
    Plot.ruleY(placed, { y: 'at', x1: 'low', x2: 'high', strokeWidth: 1.3, marker: 'tick' }),
    signed
      ? Plot.dot(placed, { x: 'value', y: 'at', r: 4, fill: COLOURS.blue, stroke: 'currentColor', strokeWidth: 0.8 })
      : null,
  );
  canvas.footnote(points);
  return canvas.draw({ x: { domain }, y: { domain: [lines.length, 0], axis: null } });
}
