// Stands in for node-llama-cpp. A token is a character; a model replies with its own file's text, or for ever if it is empty.
import { readFileSync } from 'node:fs';
import { stderr } from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';

const tokenize = (text) => [...text].map((character) => character.codePointAt(0));
let busy = false;

async function* generate(reply) {
  if (busy) throw new Error('two sequences ran at once');
  busy = true;
  stderr.write('generating\n');
  try {
    for (const token of tokenize(reply || '.'.repeat(1e4))) yield await sleep(reply ? 1 : 100, token);
  } finally {
    busy = false;
  }
}

function sequence(reply, contextSize) {
  return {
    contextSize,
    nextTokenIndex: 0,
    context: { dispose() {} },
    adaptStateToTokens(tokens) {
      this.nextTokenIndex = tokens.length;
    },
    evaluateWithoutGeneratingNewTokens(tokens) {
      this.nextTokenIndex += tokens.length;
    },
    evaluate: () => generate(reply),
  };
}

export const getLlama = async () => ({
  gpu: false,
  cpuMathCores: 1,
  dispose() {},
  loadModel: async ({ modelPath }) => ({
    trainContextSize: 20_000,
    fileInfo: { metadata: { tokenizer: { chat_template: '{% for m in messages %}{{ m.content }}{% endfor %}' } } },
    tokens: {},
    tokenize,
    detokenize: (tokens) => String.fromCodePoint(...tokens),
    createContext: async ({ contextSize }) => ({
      getSequence: () => sequence(readFileSync(modelPath, 'utf8'), contextSize.max),
    }),
  }),
});
