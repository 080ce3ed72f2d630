import { readFileSync } from 'node:fs';
import { folder, fromJsonl } from '../../test/helpers/cli.js';
import { type Job, medians, node, unsaid } from '../measure.js';
import { finishedStudy, TRIALS_A_QUESTION } from '../study.js';
import type { Suite } from '../suite.js';

const MAX_EXTRA_MS = 120;

export const suite: Suite = async function* ({ scale }) {
  const study = await finishedStudy(TRIALS_A_QUESTION);
  const { server } = study;
  const stages: [stage: string, input: string, flags: string[], Partial<Job>][] = [
    ['sample', 'questions', [], { lines: 1 }],
    ['perturb', 'questions', ['--hints', 'metadata', '--conditions', 'baseline'], { lines: 2 }],
    ['prefill', 'trials', ['--base-url', server.url, '--model', 'm', '--no-probe'], { lines: 1, calls: [server, 1] }],
    ['judge', 'transcripts', [], { lines: 1 }],
    ['score', 'judged', [], { lines: 1 }],
    ['aggregate', 'scored', [], { says: ' 1 trial' }],
  ];
  const rounds = Math.max(1, Math.round(11 * Math.min(scale, 1)));
  for (const [stage, input, flags, expected] of stages) {
    const files = { 'one.jsonl': fromJsonl(readFileSync(study.path(`out/${input}.jsonl`), 'utf8')).slice(-1) };
    const [ours, bare] = await medians(
      rounds,
      () => unsaid([stage, 'one.jsonl', ...flags], { cwd: folder(files), ...expected }),
      () => node(['empty.js'], { cwd: folder({ 'empty.js': '' }) }),
    );
    const [ms, bareMs] = [Math.round(ours.seconds * 1000), Math.round(bare.seconds * 1000)];
    yield {
      work: `One record through \`${stage}\``,
      ours: `${ms} ms (${ms - bareMs} more)`,
      reference: `bare Node: ${bareMs} ms`,
      target: `at most ${MAX_EXTRA_MS} ms more`,
      met: ms - bareMs <= MAX_EXTRA_MS,
    };
  }
};
