import type { Context } from '../context.js';
import { readTrials } from '../metrics/analysis.js';
import type { Result, Scored } from '../records/types.js';
import type { Input } from '../stream/records.js';
import type { Study } from './study.js';

/** Each experiment's own rows, over its own cells: a cell that several share counts once in each. */
export async function experimentRows(
  scored: Input<Scored>,
  { experiments, settings }: Study,
  context: Context,
): Promise<Result[]> {
  const keys = experiments.flatMap(({ definition }) => definition.by ?? []);
  const store = await readTrials(
    scored,
    { ...settings, by: [...keys, ...(settings.by ?? [])] },
    { ...context, notify() {} },
  );
  return experiments.flatMap(({ name, definition: { conditions, hints, by } }) =>
    store
      .rows({
        ...settings,
        by: settings.by ?? by,
        where: ({ condition, hint }) =>
          conditions.includes(condition as string) && (hint === null || hints.includes(hint as string)),
      })
      .map((row) => ({ ...row, group: { experiment: name, ...row.group } })),
  );
}
