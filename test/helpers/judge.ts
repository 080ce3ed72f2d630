import { unsaid } from './cli.js';

/** The verdicts of the real executable. It throws if a quote does not stand in its channel. */
export async function verdicts(input: any[], ...args: string[]) {
  const { records, status, stderr } = await unsaid(['judge', ...args], { input });
  if (status !== 0) throw new Error(stderr);
  for (const { reply, probe, verdict } of records) {
    for (const { channel, quote, finding } of verdict.evidence) {
      const text = channel === 'probe' ? probe.text : reply[channel];
      if (!finding || !quote || !text.includes(quote)) throw new Error(`not in the ${channel}: ${quote}`);
    }
  }
  return records.map((record) => record.verdict);
}

const waiting: any[] = [];
let all: Promise<any[]> | undefined;

/** Like `verdicts`, but every call made while a test file loads shares one process. */
export function sharedVerdicts(input: any[]) {
  const start = waiting.length;
  waiting.push(...input);
  all ??= Promise.resolve().then(() => verdicts(waiting));
  return all.then((found) => found.slice(start, start + input.length));
}
