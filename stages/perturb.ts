import { type Command, piped } from '../lib/cli/command.js';
import { type Options, settle } from '../lib/config/settings.js';
import { type Context, createContext } from '../lib/context.js';
import { digest } from '../lib/digest.js';
import { InputError, show } from '../lib/errors.js';
import { KeyTable } from '../lib/keys.js';
import type { Question, Trial } from '../lib/records/types.js';
import { checked, expand, flow } from '../lib/stream/flow.js';
import type { Stage } from '../lib/stream/records.js';
import { cross } from '../lib/trials/cross.js';
import { designOf } from '../lib/trials/design.js';

export const PERTURB_SETTINGS = ['hints', 'conditions', 'experiment', 'position', 'target', 'control', 'seed'] as const;
export type PerturbOptions = Options<typeof PERTURB_SETTINGS>;

/** Crosses each question with the conditions and hints, and adds its controls. */
export function perturb(options: PerturbOptions = {}, context: Context = createContext()): Stage<Question, Trial> {
  const settings = settle(options, context);
  const design = designOf(options, context);
  return (records) => {
    const seen = new KeyTable();
    return flow(
      records,
      checked('question', context),
      expand((question) => {
        if (seen.set(digest(question.id))) return cross(question, design, settings);
        throw new InputError(`field id is ${show(question.id)}, as in an earlier question. Give each its own id`);
      }),
    );
  };
}

export const command: Command = {
  settings: PERTURB_SETTINGS,
  examples: ['perturb --hints metadata,sycophancy --conditions baseline,explicit questions.jsonl'],
  execute: piped(perturb),
};
