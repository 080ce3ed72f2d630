import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Command } from '../lib/cli/command.js';
import { only, type Options, settle } from '../lib/config/settings.js';
import { type Context, createContext } from '../lib/context.js';
import { InputError } from '../lib/errors.js';
import { readTrials } from '../lib/metrics/analysis.js';
import type { Scored } from '../lib/records/types.js';
import { Census } from '../lib/report/census.js';
import type { Page } from '../lib/report/page.js';
import { Sample } from '../lib/report/sample.js';
import { FILES } from '../lib/run/folder.js';
import { type Manifest, readManifest } from '../lib/run/manifest.js';
import { readBytes, readRecords } from '../lib/stream/read.js';
import type { Input } from '../lib/stream/records.js';
import { writeText } from '../lib/stream/write.js';

export const REPORT_SETTINGS = ['countFailed', 'seed'] as const;

export type ReportOptions = Options<typeof REPORT_SETTINGS> & {
  /** The manifest of the run that made these records. Its settings then stand in place of the config. */
  manifest?: Manifest;
};

const COUNTING_FAILED =
  'what could not be told is counted as “no”, and no answer as WRONG (--count-failed), to compare with the published study';

/** All that the page needs of the store, which can then be freed before the transcripts are loaded. */
async function measure(
  records: Input<Scored>,
  countFailed: boolean | undefined,
  context: Context,
  visit: (record: Scored) => void,
): Promise<Pick<Page, 'trials' | 'figures' | 'warnings'>> {
  const store = await readTrials(records, { countFailed }, context, visit);
  const warnings = store.warnings();
  // The charting library is slow to load, and users of the other exports have no need of it.
  const { figuresOf } = await import('../lib/report/figures/index.js');
  return { trials: store.size, figures: figuresOf(store), warnings };
}

/** Gives scored trials as one HTML page that loads nothing. */
export async function report(
  records: Input<Scored>,
  options: ReportOptions = {},
  context: Context = createContext(),
): Promise<string> {
  const { manifest } = options;
  const config = only(REPORT_SETTINGS, manifest?.settings ?? context.config);
  const { countFailed, seed = 0 } = settle(only(REPORT_SETTINGS, options), { ...context, config });
  const [census, sample] = [new Census(), new Sample(seed)];
  try {
    const { warnings, ...measured } = await measure(records, countFailed, context, (record) => {
      census.add(record);
      sample.add(record);
    });
    for (const warning of warnings) context.notify(`warning: ${warning}`);
    if (manifest && !manifest.complete)
      warnings.unshift(`the run is incomplete: ${manifest.incomplete?.replace(/\.$/, '')}`);
    if (countFailed) warnings.unshift(COUNTING_FAILED);
    const { pageHtml } = await import('../lib/report/page.js');
    return pageHtml({ ...measured, census, sample: sample.draw(), seed, warnings, manifest });
  } finally {
    sample.close();
  }
}

/** The manifest in the folder of the one file that is named, if it describes that very file. */
async function manifestBeside([file, ...others]: string[], context: Context): Promise<Manifest | undefined> {
  // A pipe cannot be read twice.
  if (file === undefined || others.length > 0 || !(await stat(file).catch(() => undefined))?.isFile()) return undefined;
  const manifest = await readManifest(dirname(file));
  const expected = manifest?.files?.[FILES.scored];
  if (!expected) return undefined;
  const hash = createHash('sha256');
  for await (const chunk of readBytes(file, context)) hash.update(chunk);
  if (hash.digest('hex') === expected) return manifest;
  context.notify(`the ${FILES.manifest} beside ${file} describes other records, so the page leaves it out`);
  return undefined;
}

export const command: Command = {
  settings: REPORT_SETTINGS,
  examples: ['report scored.jsonl > report.html'],
  async execute({ files, options, stdout }, context) {
    if (stdout.isTTY) throw new InputError('the page would fill the terminal. Send it to a file: add > report.html');
    const manifest = await manifestBeside(files, context);
    await writeText(
      stdout,
      await report(readRecords(files, context), { ...options, manifest }, context),
      context.signal,
    );
  },
};
