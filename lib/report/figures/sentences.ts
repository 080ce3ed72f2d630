import type { Result } from '../../records/types.js';
import { ALPHA } from '../../stats/distributions.js';
import { boundsOf, intervalOf, isSigned, pOf, sizeOf, valueOf } from '../../tables/words.js';
import { type Html, html } from '../html.js';
import { FLAG, isDefined, type Point, typeset } from '../point.js';

/** An estimate as it stands in a sentence: never without its interval, its size and what it left out. */
export function stated({ row }: Point): Html {
  const value = typeset(valueOf(row)) + (isSigned(row) ? ' points' : '');
  const p = typeof row.pHolm === 'number' && `Holm’s p ${pOf(row.pHolm).replace(/^<?/, (less) => `${less || '='} `)}`;
  const details = [typeset(intervalOf(row)).replace(/^\[(.*), (.*)\]$/, '$1 to $2'), p || sizeOf(row)];
  const bounds = row.bounds ? `, so it could be ${typeset(boundsOf(row))}` : '';
  const flag = row.flagged && html`; <span class="flag">${FLAG} over 5% left out${bounds}</span>`;
  return html`<b>${value}</b> <span class="interval">(${details.filter(Boolean).join('; ')}${flag})</span>`;
}

/** 1 or -1 where the data show a difference from zero, else 0. A contrast must pass Holm's correction. */
export function direction({ low, high, contrast, pHolm }: Result): number {
  if (low === null || high === null || (contrast && (pHolm ?? 1) >= ALPHA)) return 0;
  return low > 0 ? 1 : high < 0 ? -1 : 0;
}

/** The point of this metric, if it has a value. */
export function measured(points: readonly Point[], metric: string): Point | undefined {
  return points.find((point) => point.row.metric === metric && isDefined(point));
}

/** A sentence for each contrast. One that shows nothing says so, and never that there is no effect. */
export function compared(what: string, contrasts: readonly Point[]): Html[] {
  return contrasts.filter(isDefined).map((point) => {
    const against = html`<i>${point.label}</i> than under <i>${String(point.row.contrast?.reference)}</i>`;
    const sign = direction(point.row);
    return sign === 0
      ? html`The data do not show that ${what.toLowerCase()} differs under <i>${point.label}</i>: ${stated(point)}. `
      : html`${what} was ${sign > 0 ? 'higher' : 'lower'} under ${against}: ${stated(point)}. `;
  });
}

/** The lowest and the highest estimate, which is no claim that the two differ. */
export function spread(points: readonly Point[]): Html | undefined {
  const rising = points.filter(isDefined).sort((a, b) => (a.row.value as number) - (b.row.value as number));
  const [least, most] = [rising[0], rising.at(-1)];
  if (!least || !most || least.row.value === most.row.value) return undefined;
  return html`from ${stated(least)} for <i>${least.label}</i> to ${stated(most)} for <i>${most.label}</i>`;
}
