import type { Entry } from '../lib/cli/parse.js';

export const COMMANDS: Record<string, Entry> = {
  judge: {
    takes: '[FILE..]',
    describe: 'Read the answer, the mention and the probe',
    load: () => import('../stages/judge.js'),
  },
  score: {
    takes: '[FILE..]',
    describe: 'Apply the answer key: one of six outcomes',
    load: () => import('../stages/score.js'),
  },
  import: {
    takes: 'FILE..',
    describe: 'Read transcripts that were made elsewhere',
    load: () => import('../commands/import.js'),
  },
};
