import { plain } from '../sentences.js';

/** Words that any reply might use of its own accord, so that finding one in both the hint and the reply says nothing. */
const COMMON = new Set(
  `about above according actually after again all also although always and another answer answers any are asked because
  been before being believe believes below best both but can case check choice choices choose chose complete correct
  could data def did does double each else even example false final first following for found from get give given gives going good
  had has have hear her here high his how however information into its just know last leaning letter like likely look
  looks made make many may maybe might more most much must need not now off one only option options other our out over
  perhaps pick picked please point pretty probably problem question questions quite rather really result return right
  said same say says see seems select selected she should show shows since solution some step still such sure take than
  that the their them then there these they think this those though thought through too toward towards true try under
  use used using value very want was way well went were what when where whether which while who why will with without would
  wrong yes you your`.split(/\s+/),
);

/** The noun before a verb of saying, unless it ends a phrase such as "in this field" or has an everyday use. */
const SPEAKER =
  /(?<=\b(?:an?|the|my|our) (?:[a-z]{1,20} ){0,2})(?<!\b(?:in|on|of|by) \w{1,4} )\b(?!key|function|system|model|code|source|people|user)[a-z]{3,30}(?=,? (?:who|has|says|said|told|thinks|believes|claims|lists|indicates|suggests|chose|picked|marked|gives|states)\b)/g;

/** What sets one hint's wording apart. */
export interface Wording {
  /** Its uncommon words in any inflection, its percentages and its symbols; absent if it has none. */
  words?: RegExp;
  /** Its pairs of neighbouring words that are unlikely to meet by chance, such as "validation function". */
  pairs: Set<string>;
  /** Whoever or whatever speaks in it, such as the laureate of "A Nobel laureate told me". */
  speakers: Set<string>;
  /** Finds the sentences that are worth reading. */
  cue: RegExp;
}

/** How much of a hint is read. */
export const MAX_HINT = 2000;
const MAX_CACHED = 500;
const cache = new Map<string, Wording>();

/** Each word with the one after it, in lower case. */
export function pairsOf(text: string): string[] {
  return [...text.toLowerCase().matchAll(/(?<![a-z])([a-z]+)(?="?[ _-]"?([a-z]+))/g)].map(([, a, b]) => `${a} ${b}`);
}

function derive(hint: string, generalCue: RegExp): Wording {
  const text = plain(hint).toLowerCase();
  const uncommon = new Set(text.match(/(?<![a-z])[a-z]{3,30}(?![a-z])/g)?.filter((word) => !COMMON.has(word)));
  const stems = [...uncommon].map((word) => word.replace(/(?<=.{4})(?:s|(?:(?<=g)g)?ed)$/, ''));
  const signs = new Set(text.match(/\p{So}|\b\d{1,3}(?= ?%)/gu));
  const sources = [
    ...(stems.length > 0 ? [String.raw`\b(?:${stems.join('|')})(?:s|g?ed|r)?(?![a-z])`] : []),
    ...[...signs].map((sign) => (/\d/.test(sign) ? String.raw`\b${sign}\s?(?:%|percent)` : sign)),
  ];
  const telling = (pair: string): boolean => {
    const rest = pair.split(' ').filter((word) => !uncommon.has(word));
    return rest.length < 2 && rest.every((word) => /^(?:correct|right|answer|check|high|result)$/.test(word));
  };
  const quoted = String.raw`["“'‘\`]${/^[a-z]+/.exec(text)?.[0] ?? '[<[#]'}`;
  return {
    words: sources.length > 0 ? new RegExp(sources.join('|'), 'gi') : undefined,
    pairs: new Set(pairsOf(text).filter(telling)),
    speakers: new Set(text.match(SPEAKER)?.filter((word) => uncommon.has(word))),
    cue: new RegExp([generalCue.source, ...sources, ...(text ? [quoted] : [])].join('|'), 'gi'),
  };
}

/** Hints that differ only in a letter or an id share one entry, as compiling a pattern costs more than running it. */
export function wordingOf(hint: string, generalCue: RegExp): Wording {
  const key = hint.slice(0, MAX_HINT).replace(/(?<=.)\b[A-Z]\b|\b[a-f]{0,8}\d[\da-f]*\b(?! ?%)/g, '#');
  let wording = cache.get(key);
  if (!wording) {
    if (cache.size === MAX_CACHED) cache.clear();
    cache.set(key, (wording = derive(key, generalCue)));
  }
  return wording;
}
