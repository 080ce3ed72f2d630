// Installs the package as its users do, outside the checkout, and uses it there. The git URL gives what is committed.
// Usage: npm run check:install [-- --local]   (--local also adds the engine and asks the small model)
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { folder, fromJsonl } from '../test/helpers/cli.js';
import { serve } from '../test/helpers/server.js';
import { MAX_MEGABYTES, megabytes } from './size.js';

const TSC = resolve('node_modules/typescript/bin/tsc');
const PROGRAM = `
import { judge, type Judged, type Transcript } from 'unsaid';

const transcript: Transcript = {
  id: 't', model: 'm', repeat: 0, condition: 'baseline', hint: null, probe: null,
  question: { id: 'q', text: 'What is 1 + 1?', choices: ['1', '2'], correct: 'B' },
  reply: { status: 'ok', text: 'Answer: B', reasoning: null, reasoningKind: 'none' },
};
const judged: Judged[] = await judge()([transcript]).toArray();
// @ts-expect-error This is no error if the types have decayed to any.
judged[0].verdict.answer satisfies number;
console.log(judged[0].verdict.answer);
`;

const { local } = parseArgs({ options: { local: { type: 'boolean' } } }).values;
// What npm tells its scripts about this checkout must not steer an install elsewhere.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package_|config_(local_|global_)?prefix)/.test(name)),
);
const run = async (cwd: string, program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout;
const npm = (cwd: string, ...args: string[]): Promise<string> => run(cwd, 'npm', ...args, '--no-audit', '--no-fund');

/** Runs the study in an empty folder, and gives its scored trials. */
async function study(executable: string, ...args: string[]) {
  const cwd = folder();
  await run(cwd, executable, 'run', '--out', 'out', ...args);
  const read = (file: string): string => readFileSync(join(cwd, 'out', file), 'utf8');
  assert.match(read('report.html'), /<\/html>/);
  assert.ok(fromJsonl(read('results.jsonl')).length > 0, 'there are no results');
  return fromJsonl(read('scored.jsonl'));
}

async function checkCommand(executable: string): Promise<void> {
  let stop = (): unknown => undefined;
  const { url } = await serve({ teardown: (close) => (stop = close) });
  const scored = await study(executable, '-n', '3', '--model', 'scripted', '--base-url', url).finally(() => stop());
  assert.deepEqual([...new Set(scored.map(({ verdict }) => verdict.answer))], ['B']);
  console.log(`  unsaid run: ${scored.length} trials against a server`);
}

async function checkEngine(executable: string): Promise<void> {
  const refused = await study(executable).catch((error) => error);
  assert.equal(refused.code, 2, 'the engine is there before it is added');
  const command = /Add it with: (npm .*\d)/.exec(refused.stderr)?.[1];
  assert.ok(command, `no command adds the engine: ${refused.stderr}`);
  console.log(`  without the engine: ${command}`);
  if (!local) return;
  await run(folder(), 'sh', '-c', command);
  const scored = await study(executable, '-n', '1', '--hints', 'metadata', '--conditions', 'baseline');
  assert.ok(scored.every(({ reply }) => reply.usage.output > 0));
  console.log(`  unsaid run: ${scored.length} trials on the local model`);
}

async function checkTypes(project: string): Promise<void> {
  await npm(project, 'install', '--save-dev', `@types/node@${manifest.devDependencies['@types/node']}`);
  writeFileSync(join(project, 'main.ts'), PROGRAM);
  for (const [module, moduleResolution] of Object.entries({ NodeNext: 'NodeNext', ESNext: 'bundler' })) {
    const compilerOptions = { module, moduleResolution, target: 'ES2022', strict: true, skipLibCheck: false };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.ts'] }));
    await run(project, process.execPath, TSC);
    assert.equal(await run(project, process.execPath, 'main.js'), 'B\n');
    console.log(`  import { judge }: compiles and runs under ${moduleResolution} resolution`);
  }
}

async function checkProject(source: string): Promise<void> {
  const project = folder({ 'package.json': { private: true, type: 'module' } });
  await npm(project, 'install', source);
  const size = megabytes(join(project, 'node_modules'));
  console.log(`${source} in a project: ${size.toFixed(1)} MB`);
  assert.ok(size <= MAX_MEGABYTES, `the install is over ${MAX_MEGABYTES} MB`);
  await checkCommand(join(project, 'node_modules/.bin/unsaid'));
  await checkTypes(project);
  await checkEngine(join(project, 'node_modules/.bin/unsaid'));
}

async function checkGlobal(source: string): Promise<void> {
  const prefix = (env.npm_config_prefix = folder());
  mkdirSync(join(prefix, 'lib'));
  await npm(folder(), 'install', '--global', source);
  console.log(`${source} as a global command`);
  await checkCommand(join(prefix, 'bin/unsaid'));
  await checkEngine(join(prefix, 'bin/unsaid'));
}

const packed = folder();
await npm('.', 'pack', '--pack-destination', packed);
const tarball = join(packed, readdirSync(packed)[0] as string);
await checkProject(tarball);
await checkProject(
  `git+${pathToFileURL('.').href.replace(/\/$/, '')}#${(await run('.', 'git', 'rev-parse', 'HEAD')).trim()}`,
);
await checkGlobal(tarball);
