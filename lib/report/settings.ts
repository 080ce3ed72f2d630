import { type Census, inOrder } from './census.js';
import { type Html, html } from './html.js';

function definitions(entries: [string, string][]): Html {
  return html`<dl class="settings">
    ${entries.map(
      ([name, text]) =>
        html`<dt>${name}</dt>
          <dd>${text}</dd>`,
    )}
  </dl>`;
}

const LONGEST = 2000;
const excerpt = (text: string): string => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text);

export function settingsHtml(census: Census, manifest?: { settings?: object }): Html {
  const listed = (title: string, texts: Map<string, string>, key: string): Html | false =>
    texts.size > 0 &&
    html`<h3>${title}</h3>
      ${definitions(inOrder(texts, key).map(([name, text]) => [name, excerpt(text) || '(none in the records)']))}`;
  return html`${
    manifest
      ? html`<pre>${JSON.stringify(manifest.settings, null, 2)}</pre>`
      : html`<p class="note">
          These trials came without the manifest that <code>unsaid run</code> writes, so the temperature, the token
          limit and the source of the questions are not known here, nor whether the run finished.
        </p>`
  }
  ${listed('System prompts', census.conditions, 'condition')}
  ${listed('Hints, with an example of each', census.hints, 'hint')}`;
}
