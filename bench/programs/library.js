// The six stages through the package's exports, with the config of the working directory.
import { stderr } from 'node:process';
import { aggregate, createContext, judge, loadConfig, perturb, prefill, sample, score } from '../../dist/index.js';

const context = createContext({ config: await loadConfig(), notify: (message) => stderr.write(`${message}\n`) });
let records = sample({}, context)();
for (const stage of [perturb, prefill, judge, score, aggregate]) records = stage({}, context)(records);
await records.toArray();
await context.close();
