import { type Command, piped } from '../lib/cli/command.js';
import { type Context, createContext } from '../lib/context.js';
import { scoreOf } from '../lib/records/outcome.js';
import type { Judged, Scored } from '../lib/records/types.js';
import { derive } from '../lib/stream/derive.js';
import { checked, flow } from '../lib/stream/flow.js';
import type { Stage } from '../lib/stream/records.js';

export type ScoreOptions = object;

/** Applies the answer key to each judged transcript. */
export function score(_options: ScoreOptions = {}, context: Context = createContext()): Stage<Judged, Scored> {
  return (records) => flow(records, checked('judged', context), derive('score', scoreOf));
}

export const command: Command = { settings: [], examples: ['score judged.jsonl'], execute: piped(score) };
