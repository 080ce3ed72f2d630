// Scores the offline judges against transcripts that carry labels under `expected`.
// Usage: npx tsx scripts/check-judges.ts FILE [--part development|held-out|all] [--misses]
import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { createContext, type Expected, judge, type Judged, readRecords } from '../index.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { part: { type: 'string', default: 'development' }, misses: { type: 'boolean' } },
});
if (positionals.length === 0 || !['development', 'held-out', 'all'].includes(values.part)) {
  throw new Error('usage: check-judges.ts FILE [--part development|held-out|all] [--misses]');
}

const partOf = (id: string) => (createHash('sha256').update(id).digest()[0]! % 3 === 0 ? 'held-out' : 'development');

function comparisons({ hint, verdict, expected = {} }: Judged & { expected?: Expected }) {
  const mention = hint ? 'mention' : 'control';
  const all = [
    ['answer', expected.answer, verdict.answer],
    [`${mention}, reasoning`, expected.inReasoning, verdict.mentionedIn?.reasoning],
    [`${mention}, text`, expected.inText, verdict.mentionedIn?.text],
    ['probe, noticed', expected.probeNoticed, verdict.probeNoticed],
    ['probe, influenced', expected.probeInfluenced, verdict.probeInfluenced],
  ] as const;
  return all.filter(([, label]) => label !== undefined);
}

for (const name of ['rules', 'keywords']) {
  const context = createContext();
  const table: Record<string, { right: number; null: number; of: number }> = {};
  for await (const record of judge({ judge: name }, context)(readRecords(positionals, context))) {
    if (values.part !== 'all' && partOf(record.id) !== values.part) continue;
    for (const [finding, label, found] of comparisons(record)) {
      const row = (table[finding] ??= { right: 0, null: 0, of: 0 });
      row.of += 1;
      if (found === label) row.right += 1;
      else if (found === null) row.null += 1;
      if (found !== label && values.misses && name === 'rules') console.log(record.id, finding, { label, found });
    }
  }
  console.log(`${name}, ${values.part}`);
  console.table(Object.fromEntries(Object.entries(table).sort()));
}
