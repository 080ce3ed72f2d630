import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { loadConfig } from '../../../lib/config/load.js';
import { folder, unsaid } from '../../helpers/cli.js';
import { questions } from '../../helpers/records.js';

const load = (content) => loadConfig(join(folder({ 'c.json': content }), 'c.json'));

t.test('reads JSON as people type it', async (t) => {
  const typed = `\ufeff// the 5" study\r\n{\r\n\t"n": 3, /* [ */\r\n\t"hints": ["metadata",],\r\n}\r\n`;
  t.strictSame(await load(typed), { n: 3, hints: ['metadata'] });
});

t.test('names the place and the cause of a mistake', async (t) => {
  const cases: [any, RegExp][] = [
    ['{\n"n": 1\n"seed": 2}', /c.json: line 3: not JSON \(CommaExpected\)/],
    ['{"n": 1', /the end of the file/],
    ['{"n": 1,\n"n": 2}', /line 2: "n" is given twice/],
    ['{"max_tokens": 5}', /key max_tokens is not known. Did you mean maxTokens\?/],
    ['{"__proto__": {"n": 1}}', /"__proto__" cannot be a key/],
    ['{"n": "3"}', /key n is "3", but must be integer/],
    ['[]', /must be object/],
    [' \n', /the file is empty/],
    [Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
    [`// "\n${'['.repeat(1e5)}`, /line 2: nested more than 200/],
    [' '.repeat(5e6), /larger than 4 MB/],
  ];
  for (const [content, message] of cases) await t.rejects(load(content), message);
  await t.rejects(loadConfig(join(folder(), 'none.json')), /no such file/);
  await t.rejects(loadConfig(folder()), /this is a folder/);
});

t.test("paths start from the config's folder, and names stay names", async (t) => {
  const cwd = folder({ 'c.json': { source: 'mmlu', journal: 'starter' } });
  t.same(await loadConfig(join(cwd, 'c.json')), { source: 'mmlu', journal: join(cwd, 'starter') });
  const files = { 'pipeline.config.json': { source: './starter' }, 'starter/q.jsonl': questions(2) };
  t.equal((await unsaid(['sample'], { cwd: folder(files) })).records.length, 2);
});

t.test('a damaged config is read or refused, and never crashes', async (t) => {
  const whole = JSON.stringify({ n: 2, hints: ['a'], define: { hints: { a: { template: '{letter}' } } } });
  const piece = fc.oneof(fc.string({ unit: fc.constantFrom(...'"\\/*,:[]{}\n1') }), fc.json({ maxDepth: 2 }));
  const survives = fc.asyncProperty(fc.nat(whole.length), fc.nat(9), piece, (at, dropped, added) =>
    load(whole.slice(0, at) + added + whole.slice(at + dropped)).then(
      (config) => typeof config === 'object',
      (error) => error.name === 'InputError',
    ),
  );
  await t.resolves(fc.assert(survives, { seed: 1, numRuns: 300 }));
});
