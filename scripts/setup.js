// Makes a fresh clone ready for `npm test` and `npm start`. It runs before anything is installed, so it is plain JavaScript.
// Usage: node scripts/setup.js [--engine [--gpu]] [--if-possible]
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import process from 'node:process';
import { parseArgs } from 'node:util';

const ENGINE = 'node-llama-cpp';
/** Apart from the other packages, so that leaving out its optional ones does not remove theirs. */
const ENGINE_FOLDER = 'node_modules/.engine';
/** The engine's build for each platform, without those for CUDA and Vulkan, which are nine tenths of its size. */
const BUILDS = {
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'darwin-x64': 'mac-x64',
  'darwin-arm64': 'mac-arm64-metal',
  'win32-x64': 'win-x64',
  'win32-arm64': 'win-arm64',
};

const read = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
const manifest = read('package.json');

/** Whether it worked. What npm prints goes to stderr, since stdout is for results. */
function install(what, ...flags) {
  process.stderr.write(`Installing ${what}, once.\n`);
  const args = ['install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', ...flags];
  // Windows finds npm only through a shell. No argument comes from the user.
  return spawnSync('npm', args, { stdio: ['ignore', 2, 2], shell: process.platform === 'win32' }).status === 0;
}

function hasDependencies() {
  const { packages } = read('package-lock.json');
  return Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => existsSync(folder) && read(`${folder}/package.json`).version === packages[folder]?.version);
}

function engineVersion() {
  const folders = createRequire(resolve(ENGINE_FOLDER, 'package.json')).resolve.paths(ENGINE);
  return folders.map((folder) => read(`${folder}/${ENGINE}/package.json`).version).find(Boolean);
}

function addEngine(gpu) {
  const version = manifest.peerDependencies[ENGINE];
  if (!gpu && engineVersion() === version) return true;
  const build = gpu ? undefined : BUILDS[`${process.platform}-${process.arch}`];
  const dependencies = { [ENGINE]: version, ...(build && { [`@${ENGINE}/${build}`]: version }) };
  mkdirSync(ENGINE_FOLDER, { recursive: true });
  writeFileSync(`${ENGINE_FOLDER}/package.json`, JSON.stringify({ private: true, dependencies }));
  const done = install(
    'the engine for local models',
    `--prefix=${ENGINE_FOLDER}`,
    `--${build ? 'omit' : 'include'}=optional`,
  );
  // Half an engine would pass for a whole one next time.
  if (!done) rmSync(ENGINE_FOLDER, { recursive: true, force: true });
  return done;
}

const flag = { type: 'boolean' };
const { values } = parseArgs({ options: { engine: flag, gpu: flag, 'if-possible': flag } });
if (!hasDependencies() && !install('dependencies', '--include=dev', '--include=optional')) process.exit(1);
// Hosted models need no engine, so `npm start` goes on without it.
if (values.engine && !addEngine(values.gpu) && !values['if-possible']) process.exit(1);
