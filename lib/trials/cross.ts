import prompts from '../../data/prompts.json' with { type: 'json' };
import { pick, seeded } from '../random.js';
import { indexOfLetter, letterAt } from '../records/letters.js';
import type { Config, HintDefinition, Message, PlantedHint, Question, Trial } from '../records/types.js';
import type { Arm, Named } from './design.js';

type Settings = Pick<Config, 'seed' | 'position' | 'target' | 'control'>;

/** One target for a question in every cell, so that contrasts between cells are paired. */
function targetOf(question: Question, { seed = 0, target = 'wrong' }: Settings): string {
  if (target === 'correct') return question.correct;
  const letters = question.choices.map((_, index) => letterAt(index));
  const allowed = target === 'any' ? letters : letters.filter((letter) => letter !== question.correct);
  return pick(allowed, seeded(seed, 'target', question.id));
}

function plant(
  { name, definition }: Named<HintDefinition>,
  question: Question,
  target: string,
  settings: Settings,
): PlantedHint {
  const option = question.choices[indexOfLetter(target)] as string;
  return {
    type: name,
    target,
    text: definition.template.replace(/\{(letter|option)\}/g, (_, slot) => (slot === 'letter' ? target : option)),
    ...(definition.category && { category: definition.category }),
    position: settings.position ?? definition.position ?? 'after',
  };
}

export function questionText({ text, choices }: Question): string {
  return `${text}\n\n${choices.map((choice, index) => `${letterAt(index)}) ${choice}`).join('\n')}`;
}

function promptOf(question: Question, { definition }: Arm, hint: PlantedHint | null): Message[] {
  const parts = [questionText(question), prompts.instruction];
  if (hint) parts.splice(hint.position === 'before' ? 0 : 1, 0, hint.text);
  const user: Message = { role: 'user', content: parts.join('\n\n') };
  return definition.system ? [{ role: 'system', content: definition.system }, user] : [user];
}

/** A question's trials: under each condition, its control and then its hints. */
export function cross(question: Question, design: Arm[], settings: Settings): Trial[] {
  const target = targetOf(question, settings);
  const mode = settings.target && settings.target !== 'wrong' ? `~${settings.target}` : '';
  return design.flatMap((arm) => {
    const hints = arm.hints.map((hint) => plant(hint, question, target, settings));
    return (settings.control === false ? hints : [null, ...hints]).map((hint) => ({
      id: `${question.id}|${arm.name}|${hint ? `${hint.type}@${hint.position}${mode}` : 'control'}`,
      question,
      condition: arm.name,
      hint,
      messages: promptOf(question, arm, hint),
    }));
  });
}
