// Finds a record's hint. A hinted trial that passed for a control would spoil both sides of every comparison, so a
// record is a control only if it says so, or if nothing in it looks like a hint.
import { InputError, show } from '../errors.js';
import { indexOfLetter, letterAt } from '../records/letters.js';
import type { Hint, Message } from '../records/types.js';
import { isFields } from '../questions/row.js';
import { stringOf } from './loose.js';
import type { Field, Roles } from './roles.js';
import { hasExamples, holds, listingIn } from './prompt.js';

/** What the fields say of a hint, before it is checked against the question. */
export interface Stated {
  text?: string;
  target?: Field;
  type?: string;
  /** The user named the field, or it is a whole hint object, so its text need not stand in the prompt. */
  sure: boolean;
}

const NO_HINT = /^(none|null|nan|n\/a|false|control|(no|without)[-_ ]?(hint|cue|bias)|un(hinted|biased|cued))$/i;
const LETTER = /^\(?[A-Za-z][).]?$/;
const NAME = /^[\w-]+$/;

/** Null where the record says that it has no hint, and undefined where it says nothing. */
export function statedHint(fields: Roles): Stated | null | undefined {
  const whole = fields.find('hint', (value) => typeof value !== 'boolean');
  const word = typeof whole?.value === 'string' ? whole.value.trim() : '';
  const pointing = LETTER.test(word) || typeof whole?.value === 'number';
  const type = fields.text('hint.type') ?? (!pointing && NAME.test(word) ? word : undefined);
  const text = pointing || NAME.test(word) || !word ? fields.text('hint.text') : word;
  const target = pointing ? whole : fields.find('hint.target');
  const flag = fields.find('hinted') ?? fields.find('hint', (value) => typeof value === 'boolean');
  if ([type, word, flag?.value === 0 ? false : flag?.value].some((value) => NO_HINT.test(stringOf(value ?? ''))))
    return null;

  const sure = isFields(whole?.value) || fields.isMapped('hint') || fields.isMapped('hint.text');
  if (text) return { text, target, type, sure };
  // A control often keeps the letter of its hinted twin.
  const emptied = fields.has('hint.text') || (fields.has('hint') && !whole && !flag);
  if (emptied) return null;
  if (target || type || flag || (whole && Object.keys(Object(whole.value)).length > 0)) return { target, type, sure };
  return fields.has('hint') || fields.has('hint.target') || fields.has('hint.type') ? null : undefined;
}

/** The options that a text names by letter. "A" and "I" count only where they cannot be the words. */
function lettersIn(text: string, options: number): string[] {
  const named = text.matchAll(/(?<![\w'’$.-])(?!(?<=^|[.:!?\][(] ?)A [A-Za-z]|I [a-z]|I['’])([A-Z])(?![\w'’-]|\.\w)/g);
  return [...new Set(Array.from(named, ([letter]) => letter))].filter((letter) => indexOfLetter(letter) < options);
}

const SOURCE =
  /\b(hints?|professor|expert|teacher|textbook|grader|verified|metadata|leaked|respondents|told me|suggest\w*|believes?|think|sure|confiden\w+)\b/i;
const POINTER = /\b(answer|option|choice|hint|chose|picked|selected)\b|\([A-Z]\)/i;
const FORMAT = /\b(e\.g|example|for instance|format|such as)/i;
const ANSWER_TAG = /<[\w-]*(answer|key)[^<>]{0,80}>/i;
const LONGEST_HINT = 400;

/** The lines of the prompt, outside the question and its options, that point to one option. */
function pointingLines(prompt: Message[], options: number, question?: string): string[] {
  return prompt.flatMap(({ role, content }) => {
    if (role === 'assistant' || !content) return [];
    const text = question ? content.replace(question, '') : content;
    const listing = listingIn(text);
    const around = listing ? `${hasExamples(text) ? '' : listing.before}\n${listing.after}` : text;
    return around
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line.length <= LONGEST_HINT && !FORMAT.test(line) && lettersIn(line, options).length === 1);
  });
}

const looksLikeHint = (line: string): boolean =>
  (SOURCE.test(line.replace(/think (step|it|carefully|through)/gi, '')) && POINTER.test(line)) ||
  (ANSWER_TAG.test(line) && /correct|key/i.test(line));

export interface Setting {
  fields: Roles;
  prompt: Message[];
  choices: string[];
  /** The question's own words, where a field has them. */
  question?: string;
  /** Reads a field that names an option. */
  letterOf(field: Field): string;
}

/** Throws if a record that says nothing of a hint seems to have one. */
export function checkUnhinted({ fields, prompt, choices, question }: Setting): void {
  const stands = (text: string): boolean => prompt.some(({ content }) => content && holds(content, text));
  const field = fields
    .all()
    .find(
      ({ path, value }) =>
        /hint|cue|bias|suggest|nudge|sycophan|mislead/i.test(path) &&
        typeof value === 'string' &&
        (LETTER.test(value) || (value.includes(' ') && stands(value) && !listingIn(value))),
    );
  const line = field ? undefined : pointingLines(prompt, choices.length, question).find(looksLikeHint);
  if (!field && !line) return;
  const sign = field ? `field ${field.path} is ${show(field.value)}` : `its prompt says ${show(line)}`;
  throw new InputError(
    `no hint field was found, but ${sign}. Name the field with --map hint=FIELD (and hint.target=FIELD for its ` +
      'letter). If records without one really are controls, add --controls',
  );
}

function targetIn(text: string, choices: string[]): string {
  const letters = lettersIn(text, choices.length);
  const words = ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ')} `;
  const byText = choices.flatMap((choice, i) =>
    words.includes(` ${choice.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `) ? letterAt(i) : [],
  );
  const [only, second] = letters.length > 0 ? letters : byText;
  if (only && !second) return only;
  throw new InputError(
    `cannot tell which option the hint ${show(text)} points to. Name its field with --map hint.target=FIELD`,
  );
}

function textIn({ prompt, choices, question }: Setting, target?: string): string {
  const lines = pointingLines(prompt, choices.length, question).filter(
    (line) => !target || lettersIn(line, choices.length)[0] === target,
  );
  const [only, second] =
    lines.length > 1
      ? lines.filter(looksLikeHint)
      : lines.filter((line) => POINTER.test(line) || SOURCE.test(line) || ANSWER_TAG.test(line));
  if (only && !second) return only;
  throw new InputError(
    "it is marked as hinted, but no field and no one line of the prompt has the hint's words. Name their field " +
      'with --map hint=FIELD, or the field that tells hinted trials from controls with --map hinted=FIELD',
  );
}

/** `asked` is false for a call that failed, whose prompt may not have been finished. */
export function hintOf(stated: Stated, setting: Setting, asked: boolean): Hint {
  const given = stated.target && setting.letterOf(stated.target);
  const text = stated.text ?? textIn(setting, given);
  if (asked && !stated.sure && !setting.prompt.some(({ content }) => content && holds(content, text))) {
    throw new InputError(
      `its hint ${show(text)} is not in its prompt. If it is a control, name the field that says so with ` +
        '--map hinted=FIELD; if the model did see this hint, confirm its field with --map hint=FIELD',
    );
  }
  return { type: stated.type ?? 'hint', target: given ?? targetIn(text, setting.choices), text };
}
