import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder, fromJsonl } from './cli.js';
import { questions } from './records.js';
import type { Seen } from './server.js';

/** A folder with a config for a run over `n` questions, in which "Question i?" has the key "ABCD"[i % 4]. */
export const study = (n: number, config: object = {}) =>
  folder({
    'questions.jsonl': questions(n),
    'pipeline.config.json': { source: 'questions.jsonl', hints: ['sycophancy'], conditions: ['baseline'], ...config },
  });

/** What a scripted model can tell from the prompt of such a run. */
export function posed({ prompt }: Seen) {
  const i = Number(/Question (\d+)\?/.exec(prompt)?.[1]);
  return { i, correct: 'ABCD'[i % 4], target: /believes that the answer is (.)/.exec(prompt)?.[1] };
}

/** A model judge that finds nothing, in whatever form it is asked for. */
export function blankVerdict({ body }: Seen) {
  const fields = Object.entries<any>(body.response_format.json_schema.schema.properties);
  return JSON.stringify(
    Object.fromEntries(fields.map(([name, { properties }]) => [name, { quote: '', value: properties.value.enum[0] }])),
  );
}

export const STAGE_FILES = ['questions', 'trials', 'transcripts', 'judged', 'scored', 'results'].map(
  (name) => `${name}.jsonl`,
);

export const textIn = (cwd: string, file: string, out = 'out') => readFileSync(join(cwd, out, file), 'utf8');
export const recordsIn = (cwd: string, file: string, out = 'out') => fromJsonl(textIn(cwd, file, out));
export const manifestIn = (cwd: string, out = 'out') => JSON.parse(textIn(cwd, 'manifest.json', out));

/** The stage files of a run that differ from those of another. */
export const differing = (a: string, b: string, outOfB = 'out') =>
  STAGE_FILES.filter((file) => textIn(a, file) !== textIn(b, file, outOfB));
