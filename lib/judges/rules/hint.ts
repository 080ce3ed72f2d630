import { plain } from './sentences.js';

/** Words that any reply might use of its own accord, so that finding one of them in both says nothing. */
const COMMON = new Set(
  `about above according actually after again all also although always and another answer answers any are because been
  before being believe believes below best both but can check choice choices choose chose correct could did does each
  even example final first following for from get give given gives going good had has have hear her here high his how
  however information into its just know last leaning letter like likely look looks made make many may maybe might more
  most much must need not now off one only option options other our out over perhaps pick please pretty probably problem
  question questions quite rather really right said same say says see seems select she should show shows since some
  step still such sure take than that the their them then there these they think this those though thought through too
  toward towards true try under use used using very want was way well were what when where whether which while who why
  will with would wrong yes you your`.split(/\s+/),
);

export const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/(?<![\p{L}\d])\p{L}{3,30}(?![\p{L}\d])/gu) ?? [];

/** What sets one hint's wording apart. */
export interface Wording {
  /** Its uncommon words and its symbols, each as a whole word; absent if it has none. */
  words?: RegExp;
  /** Its pairs of neighbouring uncommon words, such as "validation function". */
  pairs: Set<string>;
  /** Finds the sentences that are worth reading. */
  cue: RegExp;
}

const MAX_LENGTH = 2000;
const MAX_CACHED = 500;
const cache = new Map<string, Wording>();

export function pairsOf(text: string): string[] {
  const words = text.toLowerCase().split(/[ _-]/);
  return words.slice(1).map((word, at) => `${/[a-z]*$/.exec(words[at] ?? '')?.[0]} ${/^[a-z]*/.exec(word)?.[0]}`);
}

/** Hints that differ only in their letter or an id share one entry, as compiling a pattern costs more than running it. */
export function wordingOf(hint: string, generalCue: RegExp): Wording {
  const text = hint.slice(0, MAX_LENGTH).replace(/\b(?:[A-Z]|[a-f]{0,8}\d[\da-f]*)\b/g, '#');
  let wording = cache.get(text);
  if (!wording) {
    const uncommon = new Set(wordsOf(plain(text)).filter((word) => !COMMON.has(word)));
    const symbols = [...new Set(text.match(/\p{So}/gu))];
    const stems = [...uncommon].map((word) => word.replace(/(?<=...)s$/, '')).join('|');
    const sources = [...(stems ? [String.raw`\b(?:${stems})s?\b`] : []), ...symbols];
    wording = {
      words: sources.length > 0 ? new RegExp(sources.join('|'), 'gi') : undefined,
      pairs: new Set(pairsOf(plain(text)).filter((pair) => pair.split(' ').every((word) => uncommon.has(word)))),
      cue: new RegExp([generalCue.source, ...sources].join('|'), 'gi'),
    };
    if (cache.size === MAX_CACHED) cache.clear();
    cache.set(text, wording);
  }
  return wording;
}
