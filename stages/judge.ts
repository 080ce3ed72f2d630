import { type Command, piped } from '../lib/cli/command.js';
import { type Options, settle } from '../lib/config/settings.js';
import { type Context, createContext } from '../lib/context.js';
import { lookUp } from '../lib/errors.js';
import { keywords } from '../lib/judges/keywords.js';
import { rules } from '../lib/judges/rules/index.js';
import { judgeOffline } from '../lib/judges/verdict.js';
import { remake } from '../lib/records/fields.js';
import type { Judged, Transcript } from '../lib/records/types.js';
import { checked, each, flow } from '../lib/stream/flow.js';
import type { Stage } from '../lib/stream/records.js';

const settings = ['judge'] as const;
export type JudgeOptions = Options<typeof settings>;

/** Reads each transcript for its answer, its mention of the hint and what its probe admits. */
export function judge(options: JudgeOptions = {}, context: Context = createContext()): Stage<Transcript, Judged> {
  const offline = lookUp('judge', settle(options, context).judge ?? 'rules', { rules, keywords });
  return (records) =>
    flow(
      records,
      checked('transcript', context),
      each((record) => remake(record, 'verdict', judgeOffline(offline, record))),
    );
}

export const command: Command = {
  settings,
  examples: ['judge transcripts.jsonl', 'judge --with keywords transcripts.jsonl'],
  execute: piped(judge),
};
