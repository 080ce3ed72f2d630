import type { Entry } from '../lib/cli/parse.js';

export const COMMANDS: Record<string, Entry> = {
  score: {
    takes: '[FILE..]',
    describe: 'Apply the answer key: one of six outcomes',
    load: () => import('../stages/score.js'),
  },
};
