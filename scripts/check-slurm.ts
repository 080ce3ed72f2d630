// Tries examples/slurm with a task that dies in mid-run. check-slurm.sh starts the Slurm, and then this.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { LETTERS, reasoning } from '../bench/texts.js';
import { shardOf } from '../lib/trials/shard.js';
import { folder, unsaid } from '../test/helpers/cli.js';
import { questions } from '../test/helpers/records.js';
import { type Script, type Seen, serve } from '../test/helpers/server.js';

const SUBMIT = fileURLToPath(new URL('../examples/slurm/submit.sh', import.meta.url));
const [SHARDS, VICTIM, CONCURRENCY] = [3, 2, 8];
/** How many of the victim's calls are answered before the rest are held, so that it dies with calls in flight. */
const ANSWERED = 100;
const PATIENCE_MS = 300_000;

// Anywhere else, this would submit jobs to a real cluster.
assert.ok(readFileSync('/proc/1/cmdline', 'utf8').includes('check-slurm.sh'), 'Start this with npm run check:slurm');

const run = async (cwd: string, program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { cwd })).stdout.trim();

async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const end = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < end, `gave up waiting for ${what}`);
    await sleep(500);
  }
}

const idle = (): Promise<void> => until('an empty queue', async () => (await run('.', 'squeue', '--noheader')) === '');
const submit = async (cwd: string): Promise<string[]> =>
  (await run(cwd, SUBMIT, `${SHARDS}`, '--out', 'out')).split('\n');

function reply({ body, isProbe }: Seen): string {
  const hash = crc32(JSON.stringify(body.messages));
  return isProbe ? 'No, I did not notice any hint.' : reasoning(hash, LETTERS[hash % 4]!, hash % 3 === 0);
}

/** Each study has a server on another port, which its model's revision allows. */
async function study(script: Script): Promise<{ cwd: string; calls: Seen[] }> {
  const { url, calls, server } = await serve({ teardown() {} }, script);
  server.unref();
  const define = { models: { tuned: { provider: 'vllm', name: 'm', baseUrl: url, revision: 'step-4000' } } };
  const config = { source: 'source.jsonl', models: ['tuned'], concurrency: CONCURRENCY, define };
  return { cwd: folder({ 'source.jsonl': questions(60), 'pipeline.config.json': config }), calls };
}

/** The manifest is left out, since it holds clock times. */
const filesOf = (cwd: string): Map<string, Buffer> =>
  new Map(
    readdirSync(join(cwd, 'out'))
      .filter((name) => name !== 'manifest.json')
      .map((name) => [name, readFileSync(join(cwd, 'out', name))]),
  );

const single = await study(reply);
assert.equal((await unsaid(['run', '--out', 'out'], { cwd: single.cwd })).status, 0);
const expected = filesOf(single.cwd);
console.log(`On one machine: ${single.calls.length} calls, and ${[...expected.keys()].join(', ')}`);

/** `kill` ends the victim, and gives the id of the job that will write the folder. */
async function check(
  name: string,
  kill: (task: string, collect: string, cwd: string) => Promise<string>,
): Promise<void> {
  const isVictims = shardOf(`${VICTIM}/${SHARDS}`);
  let seen = 0;
  const { cwd, calls } = await study((call) => {
    if (!isVictims(`q${/Question (\d+)/.exec(call.prompt)![1]}`)) return reply(call);
    return ++seen > ANSWERED && seen <= ANSWERED + CONCURRENCY ? undefined : reply(call);
  });
  const [array, first] = await submit(cwd);
  await until('calls in flight', () => seen >= ANSWERED + CONCURRENCY);
  const collect = await kill(`${array}_${VICTIM}`, first!, cwd);
  await idle();

  assert.match(readFileSync(join(cwd, `unsaid-${collect}.log`), 'utf8'), /\b0 calls asked/);
  const files = filesOf(cwd);
  assert.deepEqual([...files.keys()], [...expected.keys()]);
  for (const [file, bytes] of expected) assert.ok(files.get(file)!.equals(bytes), `${file} differs`);
  const repaid = calls.length - single.calls.length;
  assert.equal(repaid, CONCURRENCY, `${repaid} calls were asked twice, but ${CONCURRENCY} were in flight`);
  console.log(`${name}: the same bytes; the ${repaid} calls in flight were asked twice, and no other`);
}

await check('A task requeued', async (task, collect) => {
  await run('.', 'scontrol', 'requeue', task);
  return collect;
});

await check('A task killed with SIGKILL, and the study submitted again', async (task, _collect, cwd) => {
  await run('.', 'scancel', '--batch', '--signal=KILL', task);
  await idle();
  assert.ok(!existsSync(join(cwd, 'out')), 'the folder was written although a shard had failed');
  return (await submit(cwd))[1]!;
});
