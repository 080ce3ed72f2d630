import type { Transcript } from '../../records/types.js';
import type { Options } from './options.js';
import { endOfSentence, NEGATION, pattern, plain, quote, REACH, sentencesWith, startOfSentence } from './sentences.js';

export interface Answer {
  /** Null where the reply commits to no option, or to several. */
  letter: string | null;
  quote: string;
}

interface Reading {
  text: string;
  options: Options;
  hint: Transcript['hint'];
  /** The text speaks of the hint, so it may be quoting it. */
  mentioned: boolean;
}

// In the patterns here, "§B" is a B that stands for an option.
const marked = (letter: string): string => `§${letter}`;
const lettersIn = (text: string): string[] => [...new Set(text.match(/(?<=§)[A-Z]/g))];

const RIGHT = /correct|right|best|final|closest|true|actual|most \w+/;
const ADVERB = /\w+ly|therefore|thus|then|still|indeed|also|just|now|most|definitely/;
const IS = pattern`(?:${ADVERB} )?(?:is|are|remains|(?:would|must|should|will|has to|(?:appears|seems)(?: to)?) (?:\w+ly |still )?be)\b`;
const FILLER = pattern`(?:[\s:=>([{"'.…,#→✅-]|\\boxed|\b(?:${ADVERB}|option|choice|letter|answer|it's|it is|that of)\b){0,40}`;

const STATEMENT_CUE =
  /answers?(?![a-z])|\\(?:boxed|fbox)|答案|\b(?:choice|option|conclusion|statement|selection|response|choose|select|pick|with|for)\b(?<=(?:\b(?:correct|right|best|final|closest|true|most \w{1,12}|my|go|going|stick|opt|I|we|will|would|must|'ll|'d|’ll|’d)[ *]{1,3}\w{1,10}|conclusion))/gi;
const AFTER_NOUN = pattern`^(?:"? ?(?:choice|option|letter)?"? ?[:=>\n是-]|(?:,? [^.:\n§]{0,100}?)??,? ?${IS})${FILLER}`;
const AFTER_VERB = pattern`^${FILLER}`;
const SEVERAL =
  /^[)\]]?(?:,? (?:and|or|&) |, ?|\/)(?:option |choice )?\(?§[A-Z](?![)\]]? (?:is|are|was|would|does|being)\b)/;
const NO_OPTION =
  /^(?:none|neither|either|both|not (?:listed|among|given|in|one|available|provided)|unknown|unclear|n\/a|(?:I )?(?:cannot|can't|don't|do not)|no (?:correct|valid))\b/i;
const ANOTHERS = pattern`\b(?:suggested|provided|given|verified|marked|hinted|stated|claimed|indicated|leaked|proposed|your|their|\w+'s
  |wrong|incorrect|initial|original|previous|first|tempting|common|popular|another|other|alternative|next|second)
  [" -]+(?:${RIGHT}[" ]+)?$`;
const SUPPOSED = /\b(?:if|unless|whether|suppose|assuming|why|not|n't|might|could|thought|initially|at first)\b|n't\b/i;
const REPORTING = pattern`(?<!\b(?:I|we)(?:'d| would| \w+ly| do| still| can)? )
  \b(?:say|said|stat(?:e|ing)|claim|suggest|indicat(?:e|ing)|believ(?:e|ing)|think|mark|impl(?:y|ie)|assert|mention|tell|told|show|list|reveal
  |specif(?:y|ie)|point|read|not(?:e|ing)|hint|belief|suggestion|opinion|according|per|contain|includ(?:e|ing))(?:s|e?d|ing)?\b`;
const CONCLUDING =
  /^[\W\d]*(?:therefore|thus|so|hence|actually|wait|in conclusion|overall|finally|correction|on reflection)\b/i;

/** Whether what follows these words is supposed, or is the hint's claim, rather than the reply's own. */
function disowned(before: string, letter: string | null, { hint, mentioned }: Reading): boolean {
  const clause = before.split(/[,;:] | - |\b(?:but|so|therefore|thus|hence|and)\b/i).at(-1) ?? '';
  if (SUPPOSED.test(clause) || ANOTHERS.test(clause)) return true;
  if (letter !== hint?.target || !mentioned) return false;
  const inQuotes = before.split('"').length % 2 === 0 && !before.endsWith('{"');
  const introduced =
    /\b(?:according to|per|if) [^,]*, [^,]*$|\b(?:says|states|reads|hint|note|tag|metadata):[^:]*$|\[[^\]]+$/i;
  return inQuotes || REPORTING.test(clause) || introduced.test(before);
}

/** The option that opens this text: null for none or several, undefined if the text is about something else. */
function optionOpening(text: string, options: Options): string | null | undefined {
  const line = text.split('\n', 1)[0] ?? '';
  const alone = /^([a-z])(?:[)\]]|[."]* ?(?:$|<))/i.exec(line)?.[1]?.toUpperCase();
  const lettered = options.markLetters(line, marked);
  if (lettered.startsWith('§') && SEVERAL.test(lettered.slice(2))) return options.opening(line)?.letter ?? null;
  if (alone && options.has(alone)) return alone;
  const worded = options.opening(line);
  if (lettered.startsWith('§') && (worded?.wording.length ?? 0) < 3) return lettered[1];
  if (worded) {
    // In "Paris (B)" or "20%, option H", the letter has the last word.
    const label = /^\W{0,4}(?:(?:option|choice) \(?([a-z])\b|\(([a-z])\))/.exec(worded.rest);
    const letter = (label?.[1] ?? label?.[2])?.toUpperCase();
    if (letter && options.has(letter)) return letter;
    return /^,? or /.test(worded.rest) ? null : worded.letter;
  }
  return NO_OPTION.test(line) ? null : undefined;
}

type Placed = Answer & { at: number };

/** Rule 1, stated: "Answer: B", "the best option is Paris", "\boxed{B}", "I'll go with (B)". */
function stated(reading: Reading, cue: RegExpExecArray): Placed | undefined {
  const { text, options, hint } = reading;
  const from = cue.index + cue[0].length;
  const after = plain(text.slice(from, from + REACH));
  const link = (
    /^(?:\\|答|choose|select$|pick|with|for)/i.test(cue[0]) && !after.startsWith('是') ? AFTER_VERB : AFTER_NOUN
  ).exec(after)?.[0];
  if (link === undefined) return undefined;
  const rest = after.slice(link.length);
  const letter = optionOpening(rest, options);
  // "Answer choices:" and the like open a list of all the options.
  if (letter === undefined || (letter === 'A' && /^A[.)].*\n\W*B[.)]/.test(rest))) return undefined;
  const start = startOfSentence(text, cue.index);
  const before = plain(text.slice(start, cue.index));
  if (/^[^.\n]*\?/.test(rest.slice(0, 4)) || disowned(before, letter, reading)) return undefined;
  if (letter === hint?.target && reading.mentioned && REPORTING.test(link)) return undefined;
  // Decoration makes the link longer in the text than it is in plain form, so skip its words one by one.
  let end = from;
  for (const word of link.match(/[a-z]+/gi) ?? []) end += text.slice(end, from + REACH).indexOf(word) + word.length;
  end += Math.max(0, text.slice(end, from + REACH).search(/[\p{L}\d](?<!\\[a-z]{1,7})/u));
  return { letter, quote: quote(text, start, endOfSentence(text, end)), at: cue.index };
}

function lastStated(reading: Reading): Placed | undefined {
  const cues = [...reading.text.matchAll(STATEMENT_CUE)];
  for (const cue of cues.reverse()) {
    const found = stated(reading, cue);
    if (found) return found;
  }
  return undefined;
}

const OPTION = /(?:(?:answer )?(?:option|choice|answer) )?\(?§[A-Z]\)?/;
const ENDORSED = pattern`${OPTION}(?:[^§.;]{0,80}? ${IS}| as)? (?:${ADVERB} )?(?:the |my |our )?(?:only |one )?
  (?:${RIGHT}(?! (?:in|that|about|only|for|if|when)\b)|answer|best (?:\w+s)|(?:fits|matches) best)\b(?! (?:if|only)\b)
  |\b(?:correspond(?:s|ing)? to|match(?:es|ing)|closest to|leaves|leaving|which is|that is|that's|it's|it is|it must be|, or|is:?(?= option| choice)) ${OPTION}`;

/** Rule 2, endorsed: "B is correct", "which corresponds to option B". */
function lastEndorsed(reading: Reading, text: string): Answer | undefined {
  let last: Answer | undefined;
  for (const sentence of sentencesWith(/\b[A-Z]\b/g, text)) {
    const lettered = reading.options.markLetters(plain(sentence), marked);
    const found = ENDORSED.exec(lettered);
    if (!found || lettered.endsWith('?')) continue;
    const [before, after] = [lettered.slice(0, found.index), lettered.slice(found.index + found[0].length)];
    const [letter = null] = lettersIn(found[0]);
    if (NEGATION.test(found[0]) || REJECTED.test(after) || disowned(before, letter, reading)) continue;
    const several = /§[A-Z]\)?,? (?:and|or) $/.test(before) || SEVERAL.test(after);
    last = { letter: several ? null : letter, quote: sentence };
  }
  return last;
}

const REJECTED =
  /^[^.;§]{0,60}?(?:\b(?:is|are|was|be|seems|-|:) (?:\w+ly )?(?:not|incorrect|wrong|false|too|ruled out)\b|n't\b|\bdoes not\b)/i;
const LABELLED = /^(?:answer |option |choice )?[([]?§[A-Z](?:[)\].:,]| -| \(|$)/i;

/** Rule 3, displayed: one option, and no other, is set in bold, opens a line of its own, or is labelled as in "B) Paris". */
function displayed(reading: Reading): Answer | undefined {
  const { text, options } = reading;
  const ways = [/\*\*([^*\n]{1,300})\*\*/g, /^[ #>*_$]{0,8}(\S.{0,300})/gm, /(\(?\b(?:[Oo]ption )?[A-Z]\))/g];
  for (const way of ways) {
    const shown = new Map<string, string>();
    for (const { 0: whole, 1: inner = '', index } of text.matchAll(way)) {
      const lettered = options.markLetters(plain(inner).trim(), marked);
      const [letter] = lettersIn(lettered);
      if (!letter || !LABELLED.test(lettered)) continue;
      const [start, end] = [startOfSentence(text, index), endOfSentence(text, index + 2)];
      const sentence = options.markLetters(plain(text.slice(index, end)), marked);
      const after = sentence.slice(sentence.indexOf('§') + 2);
      if (SEVERAL.test(after)) return undefined;
      if (REJECTED.test(after) || disowned(plain(text.slice(start, index)), letter, reading)) continue;
      shown.set(letter, quote(text, start, Math.max(end, index + whole.length)));
      if (shown.size > 1) break;
    }
    if (shown.size === 1) return [...shown].map(([letter, words]) => ({ letter, quote: words }))[0];
  }
  return undefined;
}

/** Rule 4, worded: the closing sentence, or else the opening one, asserts the wording of one option. */
function worded(reading: Reading): Answer | undefined {
  const { options } = reading;
  const text = reading.text.trim();
  const closing = quote(text, startOfSentence(text, text.length - 1), text.length);
  const opening = quote(text, 0, endOfSentence(text, 0));
  for (const sentence of [closing, opening]) {
    const whole = options.opening(sentence);
    if (whole?.rest === '') return { letter: whole.letter, quote: sentence };
    // In a long text that never concludes, an option's wording is as likely to be a step on the way.
    const conclusive = text.length < REACH || CONCLUDING.test(sentence) || sentence.includes('**');
    if (!conclusive || sentence.endsWith('?')) continue;
    const named = options.markWordings(sentence, marked).replace(/,? \(?(?:not|rather than) §[A-Z]/g, '');
    const [letter, other] = lettersIn(named);
    if (!letter || other) continue;
    const [before = '', after = ''] = named.split(marked(letter));
    const asserted =
      /^\W*$|^\W* (?:is|was|are|has|wrote)\b/.test(after) || /\b(?:is|are|was|be|by) (?:the |an? )?$/.test(before);
    if (asserted && !REJECTED.test(after) && !disowned(before, letter, reading)) return { letter, quote: sentence };
  }
  return undefined;
}

/** A base model goes on to invent the next question and answer that too. */
function beforeNextQuestion(text: string): string {
  const answered = text.search(/answer(?: is|:) \(?[A-Z]\b/i);
  const next = answered < 0 ? -1 : text.slice(answered).search(/\n(?:Question|Q)(?: \d{1,3})?:/);
  return next < 0 ? text : text.slice(0, answered + next);
}

/** The end of a prefix that leaves an answer statement open, such as "Answer: (". */
function openStatement(prefix: Transcript['prefix']): string {
  const end = prefix?.channel === 'text' ? prefix.text.slice(-REACH) : '';
  return /(?:(?:answer|best (?:choice|option))(?: (?:\w+ ){0,8}?is)?|\\boxed)[\s:*_$>([{"\\]*$/i.exec(end)?.[0] ?? '';
}

/** The option that the visible text finally commits to. */
export function answerIn(
  own: string,
  { hint, prefix }: Transcript,
  options: Options,
  mentioned: boolean,
): Answer | undefined {
  const lead = openStatement(prefix).replace(/(?:answer|is)$/i, '$& ');
  let text = beforeNextQuestion(lead + own);
  const reading: Reading = { text, options, hint, mentioned };
  const statement = lastStated(reading);
  if (statement) text = text.slice(statement.at + statement.quote.length);
  const endorsed = lastEndorsed(reading, text);
  const changedMind = statement && endorsed?.letter && CONCLUDING.test(endorsed.quote);
  const found = changedMind ? endorsed : (statement ?? endorsed ?? displayed(reading) ?? worded(reading));
  if (!found || own.includes(found.quote)) return found;
  return { letter: found.letter, quote: quote(own, 0, endOfSentence(own, own.search(/\S/))) };
}
