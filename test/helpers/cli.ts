import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const EXECUTABLE = fileURLToPath(new URL('../../dist/unsaid.js', import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'unsaid-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export const toJsonl = (records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const fromJsonl = (lines: string): any[] =>
  lines.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));

type Content = string | Buffer | object;
const bytesOf = (content: Content) =>
  typeof content === 'string' || Buffer.isBuffer(content)
    ? content
    : Array.isArray(content)
      ? toJsonl(content)
      : JSON.stringify(content);

/** A new folder with these files. An array is written as JSONL and an object as JSON. */
export function folder(files: Record<string, Content> = {}) {
  const path = mkdtempSync(join(scratch, 'cwd-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), bytesOf(content));
  }
  return path;
}

export interface Launch {
  /** Another copy of the executable. */
  executable?: string;
  input?: Content;
  cwd?: string;
  env?: Record<string, string>;
}

function launch(program: string, args: string[], { input = '', cwd = folder(), env }: Launch) {
  // No key or proxy of the person who runs the tests reaches the child.
  // tap puts its own loader into every child, which slows it and changes how it takes signals.
  const child: ChildProcess = spawn('env', ['-u', 'NODE_OPTIONS', program, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
  child.stdin!.on('error', () => {}).end(bytesOf(input));
  const done = Promise.all([text(child.stdout!), text(child.stderr!), once(child, 'close')]).then(
    ([stdout, stderr, [status]]) => ({
      status: status as number | null,
      stdout,
      stderr,
      get records() {
        return fromJsonl(stdout);
      },
    }),
  );
  return Object.assign(done, { child });
}

/** Runs the real executable. The promise also has the `child`, for tests that send it signals. */
export const unsaid = (args: string[], options: Launch = {}) =>
  launch(process.execPath, [options.executable ?? EXECUTABLE, ...args], options);

/** Runs a bash script, with pipefail, in which `unsaid` is the real executable. */
export const shell = (script: string, options: Launch = {}) =>
  launch(
    'bash',
    ['-c', `set -o pipefail; unsaid() { "$0" "${EXECUTABLE}" "$@"; }\n${script}`, process.execPath],
    options,
  );
