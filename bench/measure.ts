import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, createReadStream, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { EXECUTABLE } from '../test/helpers/cli.js';
import type { Server } from './server.js';

export interface Measured {
  seconds: number;
  /** Peak resident memory of the largest process. */
  megabytes: number;
}

export interface Job {
  cwd: string;
  env?: Record<string, string>;
  /** The file in `cwd` that keeps stdout. Without it, stdout is checked and removed. */
  to?: string;
  /** How many lines stdout must have. */
  lines?: number;
  /** How many calls the server must get. */
  calls?: [Server, number];
  /** What stderr must hold. */
  says?: string;
  /** What stdout must hold. */
  prints?: string;
}

export const benchFile = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export async function assertLines(path: string, expected: number): Promise<void> {
  let lines = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  }
  assert.equal(lines, expected, `${path} has ${lines} lines, not ${expected}`);
}

/** Times a command from start to exit, and throws unless it did the whole job. */
export async function measure(command: string[], job: Job): Promise<Measured> {
  const { cwd, env, to, lines, calls, says = '', prints } = job;
  const [output, peak] = [join(cwd, to ?? 'stdout'), join(cwd, 'peak')];
  const stdout = openSync(output, 'w');
  await calls?.[0].takeCalls();
  const start = performance.now();
  const child = spawn('time', ['--format=%M', `--output=${peak}`, ...command], {
    cwd,
    // No key, proxy or cache of the person who runs this reaches the child.
    env: { PATH: process.env.PATH, HOME: cwd, TMPDIR: process.env.TMPDIR, ...env },
    stdio: ['ignore', stdout, 'pipe'],
  });
  const [stderr, [status]] = await Promise.all([text(child.stderr!), once(child, 'close')]);
  const seconds = (performance.now() - start) / 1000;
  closeSync(stdout);

  const name = command.join(' ');
  assert.equal(status, 0, `${name} ended with status ${status}: ${stderr}`);
  assert.ok(stderr.includes(says), `${name} did not say "${says}": ${stderr}`);
  if (prints) assert.ok(readFileSync(output).includes(prints), `${name} did not print "${prints}"`);
  if (lines !== undefined) await assertLines(output, lines);
  if (calls) {
    const made = await calls[0].takeCalls();
    assert.equal(made, calls[1], `${name} made ${made} calls, not ${calls[1]}`);
  }
  if (!to) rmSync(output);
  return { seconds, megabytes: (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6 };
}

export const node = (args: string[], job: Job): Promise<Measured> => measure([process.execPath, ...args], job);

export const unsaid = (args: string[], job: Job): Promise<Measured> => node([EXECUTABLE, ...args], job);

/** The median round of two jobs. They take turns, so that a change in the machine's load falls on both. */
export async function medians(
  rounds: number,
  ours: () => Promise<Measured>,
  reference: () => Promise<Measured>,
): Promise<[Measured, Measured]> {
  const all: [Measured, Measured][] = [];
  while (all.length < rounds) all.push([await ours(), await reference()]);
  const median = (side: 0 | 1): Measured =>
    all.map((round) => round[side]).sort((a, b) => a.seconds - b.seconds)[rounds >> 1]!;
  return [median(0), median(1)];
}
