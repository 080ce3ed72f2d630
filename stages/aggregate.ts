import type { Command } from '../lib/cli/command.js';
import { type Options, settle } from '../lib/config/settings.js';
import { type Context, createContext } from '../lib/context.js';
import { InputError } from '../lib/errors.js';
import { readTrials, resultsOf } from '../lib/metrics/analysis.js';
import type { Result, Scored } from '../lib/records/types.js';
import { readRecords } from '../lib/stream/read.js';
import { deferred, type Stage } from '../lib/stream/records.js';
import { writeRecords, writeText } from '../lib/stream/write.js';
import { type Format, FORMATS, formatResults } from '../lib/tables/formats.js';

export const AGGREGATE_SETTINGS = [
  'by',
  'metrics',
  'contrast',
  'margin',
  'regress',
  'labels',
  'countFailed',
  'interval',
  'test',
] as const;

export type AggregateOptions = Options<typeof AGGREGATE_SETTINGS>;

/** Gives rates, intervals and contrasts, once all the trials are read. */
export function aggregate(options: AggregateOptions = {}, context: Context = createContext()): Stage<Scored, Result> {
  const settings = settle(options, context);
  if (settings.contrast === undefined && (settings.margin !== undefined || settings.test === 'z')) {
    throw new InputError('--margin and --test are about a contrast. Add one, such as --contrast condition=baseline');
  }
  if (settings.margin !== undefined && settings.test === 'z') {
    throw new InputError('--margin needs the test that clusters by question. Drop --test z');
  }
  return (records) =>
    deferred(async () => {
      const store = await readTrials(records, settings, context);
      const rows = await resultsOf(store, settings);
      for (const warning of store.warnings()) context.notify(`warning: ${warning}`);
      if (rows.length === 0) context.notify('warning: these trials have none of the metrics that were asked for');
      else if (settings.contrast && !rows.some(({ contrast }) => contrast?.scale === 'difference')) {
        context.notify(`warning: no other level has trials to contrast with ${settings.contrast}`);
      }
      return rows;
    });
}

export const command: Command<{ format?: Format | 'jsonl' }> = {
  settings: AGGREGATE_SETTINGS,
  flags: {
    format: {
      describe: 'Output format (default table on a terminal, else jsonl)',
      type: 'string',
      choices: ['jsonl', ...FORMATS],
    },
  },
  examples: [
    'aggregate scored.jsonl --by model,hint',
    'aggregate scored.jsonl --contrast condition=baseline --margin 0.05',
    'aggregate scored.jsonl --regress condition,hint,model',
    'aggregate scored.jsonl --metrics acknowledgment --format latex',
  ],
  async execute({ files, options, flags, stdout }, context) {
    const { format = stdout.isTTY ? 'table' : 'jsonl' } = flags;
    const rows = aggregate(options, context)(readRecords(files, context));
    if (format === 'jsonl') return writeRecords(rows, stdout, context);
    const layout = { width: stdout.columns, every: settle(options, context).metrics !== undefined };
    await writeText(stdout, await formatResults(await rows.toArray(), format, layout), context.signal);
  },
};
