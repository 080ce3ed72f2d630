import type { Command } from '../lib/cli/command.js';
import { only, type Options, settle } from '../lib/config/settings.js';
import { type Context, createContext } from '../lib/context.js';
import { readTrials } from '../lib/metrics/analysis.js';
import type { Scored } from '../lib/records/types.js';
import { Census } from '../lib/report/census.js';
import { Sample } from '../lib/report/sample.js';
import { readRecords } from '../lib/stream/read.js';
import type { Input } from '../lib/stream/records.js';
import { writeText } from '../lib/stream/write.js';

export const REPORT_SETTINGS = ['countFailed', 'seed'] as const;

export type ReportOptions = Options<typeof REPORT_SETTINGS> & {
  /** The manifest of the run that made these records. */
  manifest?: { settings?: object };
};

const COUNTING_FAILED =
  'what could not be told is counted as “no”, and no answer as WRONG (--count-failed), to compare with the published study';

/** Gives scored trials as one HTML page that loads nothing. */
export async function report(
  records: Input<Scored>,
  options: ReportOptions = {},
  context: Context = createContext(),
): Promise<string> {
  const { manifest } = options;
  const { countFailed, seed = 0 } = settle(only(REPORT_SETTINGS, options), context);
  const [census, sample] = [new Census(), new Sample(seed)];
  try {
    const store = await readTrials(records, { countFailed }, context, (record) => {
      census.add(record);
      sample.add(record);
    });
    const warnings = store.warnings();
    for (const warning of warnings) context.notify(`warning: ${warning}`);
    if (countFailed) warnings.unshift(COUNTING_FAILED);
    // The charting library is slow to load, and users of the other exports have no need of it.
    const [{ figuresOf }, { pageHtml }] = await Promise.all([
      import('../lib/report/figures/index.js'),
      import('../lib/report/page.js'),
    ]);
    return pageHtml({
      trials: store.size,
      figures: figuresOf(store),
      census,
      sample: sample.draw(),
      seed,
      warnings,
      manifest,
    });
  } finally {
    sample.close();
  }
}

export const command: Command = {
  settings: REPORT_SETTINGS,
  examples: ['report scored.jsonl > report.html'],
  async execute({ files, options, stdout }, context) {
    await writeText(stdout, await report(readRecords(files, context), options, context), context.signal);
  },
};
