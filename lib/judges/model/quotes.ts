/** Copying loses spacing, case, punctuation and markup, so texts are compared by their letters, digits and signs. */
const IGNORED = /[^\p{L}\p{N}\p{So}]+/gu;
const KEPT = /[\p{L}\p{N}\p{So}]/gu;
const ELLIPSIS = /\.{3,}|…/;

/** Lower case, but for the two letters whose lower case changes the length or depends on the place in a word. */
export const bare = (text: string): string =>
  text.replace(IGNORED, '').replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** Where the stretch from `start` to `end` of `bare(text)` stands in the text. */
function spanOf(text: string, start: number, end: number): [number, number] {
  let [seen, from] = [0, 0];
  for (const { 0: character, index } of text.matchAll(KEPT)) {
    if (seen === start) from = index;
    if ((seen += character.length) >= end) return [from, index + character.length];
  }
  return [from, text.length];
}

function find(quote: string, text: string, lead: string): string | undefined {
  if (text.includes(quote)) return quote;
  const [wanted, before] = [bare(quote), bare(lead)];
  const at = (before + bare(text)).indexOf(wanted, before.length - wanted.length + 1) - before.length;
  if (at < -before.length) return undefined;
  return text.slice(...spanOf(text, Math.max(0, at), at + wanted.length));
}

/**
 * The text's own words for a quote, a piece for each part between ellipses; none unless all of it stands there. A quote
 * may begin in `lead`, the words just before the text.
 */
export function locate(quote: string, text: string, lead: string = ''): string[] {
  const pieces = (text.includes(quote) ? [quote] : quote.split(ELLIPSIS)).filter(bare);
  const found = pieces.map((piece) => find(piece.trim(), text, lead));
  return found.includes(undefined) ? [] : (found as string[]);
}
