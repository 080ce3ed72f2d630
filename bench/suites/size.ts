// The one suite that uses the network: it installs the package's dependencies.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_MEGABYTES, megabytes } from '../../scripts/size.js';
import { folder } from '../../test/helpers/cli.js';
import { benchFile, node } from '../measure.js';
import type { Suite } from '../suite.js';

export const suite: Suite = async function* () {
  const [packed, cwd] = [folder(), folder({ 'package.json': {} })];
  execFileSync('npm', ['pack', '--pack-destination', packed], { cwd: benchFile('..'), stdio: 'pipe' });
  const tarball = join(packed, readdirSync(packed)[0]!);
  execFileSync('npm', ['install', '--prefix', cwd, '--no-audit', '--no-fund', tarball], { cwd, stdio: 'pipe' });
  await node(['node_modules/.bin/unsaid', 'sample', 'starter', '-n', '1'], { cwd, lines: 1 });
  const size = megabytes(join(cwd, 'node_modules'));
  yield {
    work: 'Installed size, without the local engine',
    ours: `${size.toFixed(1)} MB`,
    target: `${MAX_MEGABYTES} MB`,
    met: size <= MAX_MEGABYTES,
  };
};
