// How close prefill gets to a limit that the server does not announce, and how many refusals that takes.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { unsaid } from '../test/helpers/cli.js';
import { trials } from '../test/helpers/records.js';
import { serve } from '../test/helpers/server.js';

export interface RateOptions {
  calls?: number;
  perSecond?: number;
  bucket?: number;
  concurrency?: number;
  latencyMs?: number;
}

export interface RateResult {
  calls: number;
  /** From the first call to the last, at the server. */
  seconds: number;
  /** Calls a second over the limit. The bucket starts full, so the most is a little above 1. */
  share: number;
  refusals: number;
}

export async function benchRate(options: RateOptions = {}): Promise<RateResult> {
  const { calls = 1000, perSecond = 50, bucket = 50, concurrency = 64, latencyMs = 20 } = options;
  let [tokens, refusals, first, last] = [bucket, 0, 0, 0];
  const teardowns: (() => unknown)[] = [];
  const { url } = await serve({ teardown: (close) => teardowns.push(close) }, () => {
    const now = performance.now();
    if (first) tokens = Math.min(bucket, tokens + ((now - last) / 1000) * perSecond);
    [first, last] = [first || now, now];
    if (tokens < 1) {
      refusals++;
      return { status: 429, headers: { 'retry-after': '1' }, body: { error: { message: 'Too many requests' } } };
    }
    tokens--;
    return sleep(latencyMs, 'Answer: B');
  });
  try {
    const args = ['prefill', '--base-url', url, '--model', 'm', '--no-probe', '--concurrency', String(concurrency)];
    const { status, stderr } = await unsaid(args, { input: trials(calls) });
    if (status !== 0) throw new Error(`prefill ended with status ${status}: ${stderr}`);
  } finally {
    for (const close of teardowns) close();
  }
  const seconds = (last - first) / 1000;
  return { calls, seconds, share: calls / seconds / perSecond, refusals };
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  const { calls, seconds, share, refusals } = await benchRate();
  console.log(
    `${calls} calls in ${seconds.toFixed(1)} s: ${(100 * share).toFixed(1)}% of the limit, ${refusals} refusals`,
  );
}
