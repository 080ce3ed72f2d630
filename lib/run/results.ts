import type { TrialStore } from '../metrics/store.js';
import type { Result } from '../records/types.js';
import type { Study } from './study.js';

/** Each experiment's own rows, over its own cells: a cell that several share counts once in each. */
export function experimentRows(store: TrialStore, { experiments, settings }: Study): Result[] {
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
