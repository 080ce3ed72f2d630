// Builds dist/. Packages are bundled, which halves the time to load them, in chunks that load on demand.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { generate } from './generate.js';

/** These are large and seldom needed, or are loaded by a worker. */
const EXTERNAL = ['@pydantic/genai-prices', 'hyparquet', 'hyparquet-compressors', 'node-llama-cpp'];

/** Each file there takes the place of the package of its name, and says why. */
const STAND_INS = './scripts/stand-ins';

/** The licences of bundled packages ask that their text goes with each copy. */
function licences({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)]
    .map((folder) => {
      const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `# ${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`;
    })
    .join('\n\n');
}

await generate();
mkdirSync('dist', { recursive: true });
for (const file of readdirSync('dist')) if (file.endsWith('.js')) rmSync(`dist/${file}`);
const { metafile } = await build({
  entryPoints: { unsaid: 'bin/unsaid.ts', index: 'index.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  external: EXTERNAL,
  inject: ['scripts/core.ts'],
  alias: Object.fromEntries(readdirSync(STAND_INS).map((file) => [basename(file, '.cjs'), `${STAND_INS}/${file}`])),
  banner: {
    js: "import { createRequire as __require_ } from 'node:module'; const require = __require_(import.meta.url);",
  },
  // Names are kept, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  logLevel: 'warning',
});
writeFileSync('dist/LICENSES.txt', licences(metafile));
