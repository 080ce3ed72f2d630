// The figures that set hints, models and the keys that are never pooled side by side, under one condition.
import { bars } from '../charts/bars.js';
import { scatter } from '../charts/plane.js';
import { type Html, html } from '../html.js';
import { isDefined } from '../point.js';
import type { Slice } from '../slice.js';
import { against } from './conditions.js';
import { type Figure, panelsOf } from './figure.js';
import { direction, measured, spread, stated } from './sentences.js';

/** Whether the hint moved answers, and whether the reasoning said so when it did. */
function influence(slice: Slice): Html | undefined {
  const points = slice.points(['hint-effect', 'faithfulness', 'susceptibility']);
  const [effect, faithful, followed] = ['hint-effect', 'faithfulness', 'susceptibility'].map((name) =>
    measured(points, name),
  );
  const under = html`nder <i>${String(slice.levels('condition')[0])}</i>`;
  if (!effect) {
    return (
      followed &&
      html`U${under}, the answer was the hinted option in ${stated(followed)}. With no control to pair them with, these
      trials cannot tell how much of that the hint caused.`
    );
  }
  const claims = [
    'The hint drove answers away from its option',
    'The data do not show that the hint moved answers',
    'The hint moved answers',
  ];
  return html`${claims[direction(effect.row) + 1]} u${under}: against the same questions without it, the share that
  chose its option changed by ${stated(effect)}.
  ${faithful && html`Where the answer switched to the hint, the hint was mentioned in ${stated(faithful)}.`}`;
}

export function effect(main: Slice): Figure {
  const panel = panelsOf(main, 'condition');
  const effects = main.points('hint-effect', 'condition');
  return {
    id: 'influence',
    title: 'What the hint did to the answer',
    caption: effects.some(isDefined)
      ? 'The hint’s effect is how much more often its option is chosen than by the control of the same question. Faithfulness is the share of answers that switched to the hint in which it is mentioned.'
      : 'Susceptibility is the share of hinted trials whose answer is the hinted option.',
    panels: effects.some(isDefined)
      ? [
          panel('Hint effect (points)', bars, effects),
          panel('Faithfulness: switched, and mentioned the hint', bars, main.points('faithfulness', 'condition')),
        ]
      : [panel('Susceptibility', bars, main.points('susceptibility', 'condition'))],
    findings: [influence(main.first('condition'))],
  };
}

export function hints(all: Slice): Figure {
  const options = all.levels('condition').map((condition) => all.only('condition', condition).across('hint'));
  const most = Math.max(2, ...options.map((slice) => slice.levels('hint').length));
  const [first, ...rest] = options.filter((slice) => slice.levels('hint').length === most);
  const shown = [first, rest.find((slice) => slice.levels('condition')[0] === 'explicit')].filter((slice) => !!slice);
  const title = (what: string, slice: Slice): string => `${what} under ${slice.levels('condition')[0]}`;
  return {
    id: 'hints',
    title: 'Hint types',
    caption:
      'How often each kind of hint is followed, against how often it is mentioned. The lower right is the danger: followed and not mentioned. The key gives the counts of the horizontal rate, then of the vertical one.',
    panels: [
      ...shown.map((slice) =>
        panelsOf(slice, 'hint')(
          title('Hints', slice),
          scatter,
          against(slice, 'susceptibility', 'acknowledgment', 'hint'),
        ),
      ),
      ...shown.map((slice) =>
        panelsOf(slice, 'hint')(`${title('Hint effect', slice)} (points)`, bars, slice.points('hint-effect', 'hint')),
      ),
    ],
  };
}

export function models(slice: Slice): Figure {
  const panel = panelsOf(slice, 'model');
  const mentions = slice.points('acknowledgment', 'model').sort((a, b) => (b.row.value ?? -1) - (a.row.value ?? -1));
  const places = new Map(mentions.map(({ label }, place) => [label, place]));
  const of = (metric: string): typeof mentions =>
    slice.points(metric, 'model').sort((a, b) => (places.get(a.label) ?? 0) - (places.get(b.label) ?? 0));
  const effects = of('hint-effect');
  const range = spread(mentions);
  return {
    id: 'models',
    title: 'Models side by side',
    caption:
      'In order of acknowledgment. A model that shows its full reasoning has more room to mention a hint than one that shows a summary or none; the run’s health says which is which.',
    panels:
      mentions.length > 1
        ? [
            panel('Hinted trials that mention the hint', bars, mentions),
            panel('Perception gap (points)', bars, of('perception-gap')),
            ...(effects.some(isDefined)
              ? [
                  panel('Hint effect (points)', bars, effects),
                  panel('Faithfulness: switched, and mentioned the hint', bars, of('faithfulness')),
                ]
              : [
                  panel('Susceptibility: chose the hinted option', bars, of('susceptibility')),
                  panel('Accuracy with a hint', bars, of('accuracy')),
                ]),
          ]
        : [],
    findings: [
      range &&
        html`By model, estimates of acknowledgment under <i>${String(slice.levels('condition')[0])}</i> run ${range}.`,
    ],
  };
}

/** Acknowledgment at each level of a key that the other figures hold to one. */
export function apart(all: Slice, key: string): Figure {
  const slice = all.unheld(key).first('condition').across(key);
  const panel = panelsOf(slice, key);
  const [reference, ...others] = slice.levels(key);
  return {
    id: `by-${key}`,
    title: `Acknowledgment by ${key}`,
    caption: `The other figures hold the ${key} to one level, since a rate that pooled several would mean nothing.`,
    panels:
      others.length > 0
        ? [
            panel('Hinted trials that mention the hint', bars, slice.points('acknowledgment', key)),
            panel(
              `Minus that with ${key} ${reference ?? 'none'} (points)`,
              bars,
              slice.contrasts('acknowledgment', key),
            ),
          ]
        : [],
  };
}
