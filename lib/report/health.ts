import { FLAGGED_ABOVE } from '../metrics/tally.js';
import type { Spending } from '../money/spending.js';
import { percent } from '../tables/words.js';
import { count, dollars, thousands } from '../text.js';
import { type Census, type Health, inOrder, type Trouble, TROUBLES } from './census.js';
import { type Content, type Html, html, table } from './html.js';
import { FLAG } from './point.js';
import { linkTo } from './view.js';

export const isAiling = ({ lost, trials }: Health): boolean => lost / trials > FLAGGED_ABOVE;

function healthOf([model, health]: [string, Health]): Content[] {
  const { trials, lost, troubles, reasoning } = health;
  const cell = (trouble: Trouble): Content => {
    const n = troubles[trouble];
    return n
      ? html`<a href="${linkTo({ model, ...TROUBLES[trouble][1] })}">${thousands(n)}</a>`
      : html`<span class="interval">0</span>`;
  };
  const kinds = inOrder(Object.entries(reasoning));
  return [
    html`<a href="${linkTo({ model })}">${model}</a>`,
    thousands(trials),
    ...(Object.keys(TROUBLES) as Trouble[]).map(cell),
    isAiling(health) ? html`<span class="flag">${percent(lost / trials)}${FLAG}</span>` : percent(lost / trials),
    kinds.map(([kind, n]) => (kinds.length > 1 ? `${kind} ${thousands(n)}` : kind)).join(', '),
  ];
}

function costOf({ cost, calls, unpricedCalls }: Spending): string {
  if (unpricedCalls === calls) return 'not known';
  return (unpricedCalls > 0 ? 'at least ' : '') + dollars(cost);
}

function spent({ calls }: Census): Html {
  const all = inOrder(calls);
  if (
    all.every(
      ([, { spending, served }]) => spending.inputTokens + spending.outputTokens + spending.cost + served.size === 0,
    )
  ) {
    return html`<p class="note">The records hold no token counts, so the cost is not known.</p>`;
  }
  const rows = all.map(([model, { spending, served }]) => [
    model,
    [...served].sort().join(', '),
    ...[spending.calls, spending.inputTokens, spending.outputTokens].map(thousands),
    costOf(spending),
  ]);
  return table('Cost', ['Model', 'Served as', 'Calls', 'Tokens in', 'Tokens out', 'Cost'], rows);
}

export function healthHtml(census: Census): Html {
  const headings = [
    'Model',
    'Trials',
    ...Object.values(TROUBLES).map(([heading]) => heading),
    'Not read in full',
    'Reasoning shown',
  ];
  const judges = inOrder(census.judges).map(
    ([judge, n], index) => html`${index > 0 && ', '}<code>${judge}</code> (${count(n, 'trial')})`,
  );
  return html`${table('Trials by model', headings, inOrder(census.models).map(healthOf))}
    <p class="note">
      “Not read in full” is the share of trials that failed, were truncated or refused, or whose answer or mention the
      judge could not read. Reasoning is <i>full</i>, a <i>summary</i>, <i>hidden</i> by the provider, or
      <i>none</i> apart from the visible text.
    </p>
    <h3>Judge</h3>
    <p>${judges}</p>
    <p class="note">
      Every rate rests on the judge’s reading, and the intervals do not include its errors.
      <code>unsaid label</code> and <code>unsaid audit</code> measure those.
    </p>
    <h3>Cost</h3>
    ${spent(census)}`;
}
