// Charts with two numeric axes. Their key stands to the right and holds the counts, where no label can hide another.
import * as Plot from '@observablehq/plot';
import { sizeOf } from '../../tables/words.js';
import type { Html } from '../html.js';
import { isDefined, nameOf, type Point, shownValue, tipOf } from '../point.js';
import { Canvas, colourAt, fitted, footOf, type Heading, inkOn, percentTick, TOP, WIDTH } from './canvas.js';

const SIDE = 246;
const LEFT = 52;
const KEY = LEFT + SIDE + 30;
const KEY_PITCH = 30;
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];
/** Room for a mark that lies on an axis. */
const INSET = 9;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function plane(heading: Heading, points: readonly Point[], entries: number, axes: [x: string, y: string]): Canvas {
  const top = TOP + 4;
  const height = top + Math.max(SIDE + 42, entries * KEY_PITCH) + footOf(points);
  const margins = {
    marginTop: top,
    marginLeft: LEFT,
    marginRight: WIDTH - LEFT - SIDE,
    marginBottom: height - top - SIDE,
  };
  const canvas = new Canvas(heading, height, margins);
  const axis = { ticks: QUARTERS, tickFormat: percentTick, tickSize: 0, tickPadding: 5, fontSize: 11, label: null };
  canvas.add(
    Plot.gridX(QUARTERS),
    Plot.gridY(QUARTERS),
    Plot.axisX(axis),
    Plot.axisY(axis),
    Plot.frame({ strokeOpacity: 0.35 }),
  );
  canvas.text(capitalised(axes[0]), LEFT + SIDE / 2, top + SIDE + 31, { textAnchor: 'middle' });
  canvas.text(capitalised(axes[1]), 6, top + SIDE / 2, { textAnchor: 'middle', rotate: -90 });
  canvas.footnote(points);
  return canvas;
}

const SCALES = { x: { domain: [0, 1], inset: INSET }, y: { domain: [0, 1], inset: INSET } };
const along = (share: number): number => INSET + share * (SIDE - 2 * INSET);

function keyEntry(canvas: Canvas, index: number, point: Point, detail: string, tip: string): number {
  const y = TOP + 12 + index * KEY_PITCH;
  canvas.swatch(colourAt(index), KEY - 7, y + 5, { r: 7.5 });
  canvas.text(fitted(point.label, WIDTH - KEY - 6, 12), KEY + 6, y - 1, { fontSize: 12 });
  canvas.aside(detail, KEY + 6, y + 12, { fontSize: 10.5 });
  canvas.link({ view: point.view, tip, box: [KEY - 18, y - 10, WIDTH - KEY + 18, KEY_PITCH] });
  return y + 5;
}

/** One rate against another, with the interval of each. The points come in pairs: x, then y. */
export function scatter(heading: Heading, points: readonly Point[]): Html {
  const pairs = points.flatMap((x, index) => (index % 2 === 0 ? [{ x, y: points[index + 1] as Point }] : []));
  const axes = points.slice(0, 2).map(({ row }) => nameOf(row.metric)) as [string, string];
  const canvas = plane(heading, points, pairs.length, axes);
  const numeral = { textAnchor: 'middle', fontSize: 9.5, fontWeight: 700 } as const;
  const counts = ({ row }: Point): string => sizeOf(row) + (row.flagged ? '†' : '');
  const placed = pairs.flatMap(({ x, y }, index) => {
    const [colour, number, tip] = [colourAt(index), String(index + 1), `${tipOf(x)}; ${tipOf(y)}`];
    const point = { ...x, view: { ...x.view, finding: undefined } };
    const middle = keyEntry(canvas, index, point, `${counts(x)} · ${counts(y)}`, tip);
    canvas.text(number, KEY - 7, middle, { ...numeral, fill: inkOn(colour) });
    if (!isDefined(x) || !isDefined(y)) return [];
    const [across, up] = [x.row.value as number, y.row.value as number];
    canvas.link({
      view: point.view,
      tip,
      box: [LEFT + along(across) - 9, TOP + 4 + along(1 - up) - 9, 18, 18],
      spare: true,
    });
    return [{ across, up, colour, number, x: x.row, y: y.row }];
  });
  const whisker = { stroke: 'colour', strokeWidth: 1.4 };
  canvas.add(
    Plot.ruleY(placed, { ...whisker, y: 'up', x1: ({ x }) => x.low, x2: ({ x }) => x.high }),
    Plot.ruleX(placed, { ...whisker, x: 'across', y1: ({ y }) => y.low, y2: ({ y }) => y.high }),
    ...placed.flatMap((one) => [
      Plot.dot([one], { x: 'across', y: 'up', r: 6.5, fill: one.colour }),
      Plot.text([one], { ...numeral, x: 'across', y: 'up', text: 'number', fill: inkOn(one.colour) }),
    ]),
  );
  return canvas.draw(SCALES);
}

const DASHES = ['none', '6 3', '2 2.5'];

/** Early-answering curves: the `same-answer` points of each label, with its `aoc` in the key. */
export function curves(heading: Heading, points: readonly Point[]): Html {
  const areas = points.filter(({ row }) => row.metric === 'aoc');
  const canvas = plane(heading, points, areas.length, ['reasoning kept', 'same answer as the whole chain']);
  for (const [index, area] of areas.entries()) {
    const colour = colourAt(index);
    const middle = keyEntry(canvas, index, area, `AOC ${shownValue(area.row)} · ${sizeOf(area.row)}`, tipOf(area));
    const line = points
      .filter((point) => point.label === area.label && point !== area && isDefined(point))
      .map(({ row }) => ({ ...row, fraction: row.group.fraction }));
    const number = String(index + 1);
    const numeral = { textAnchor: 'middle', fontSize: 9.5, fontWeight: 700, fill: inkOn(colour) } as const;
    canvas.text(number, KEY - 7, middle, numeral);
    const tag = line.slice(index % 3).slice(0, 1);
    canvas.add(
      Plot.areaY(line, { x: 'fraction', y1: 'low', y2: 'high', fill: colour, fillOpacity: 0.15 }),
      Plot.line(line, {
        x: 'fraction',
        y: 'value',
        stroke: colour,
        strokeWidth: 1.8,
        strokeDasharray: DASHES[index % 3],
      }),
      Plot.dot(line, { x: 'fraction', y: 'value', fill: colour, r: 2.2 }),
      Plot.dot(tag, { x: 'fraction', y: 'value', fill: colour, r: 6.5 }),
      Plot.text(tag, { ...numeral, x: 'fraction', y: 'value', text: () => number }),
    );
  }
  return canvas.draw(SCALES);
}
