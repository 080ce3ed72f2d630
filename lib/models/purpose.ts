import prompts from '../../data/prompts.json' with { type: 'json' };
import type { Call } from './model.js';

/** Kinds of call whose replies differ much in length. */
export type Purpose = 'reply' | 'probe' | 'verdict' | 'forced answer';

export function purposeOf({ messages, prefix, schema }: Call): Purpose {
  if (schema) return 'verdict';
  if ((prefix?.close ?? prefix?.text)?.endsWith(prompts.forcedAnswer)) return 'forced answer';
  return messages.at(-1)?.content === prompts.probe ? 'probe' : 'reply';
}
