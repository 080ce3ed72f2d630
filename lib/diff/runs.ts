import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError, unreadable } from '../errors.js';
import { type Fields, isFields } from '../questions/row.js';
import { parseLine } from '../stream/json.js';
import { changesBetween, type FieldChanges, fingerprintOf } from './fields.js';

/** A run's files, the latest stage first. Each holds all the fields of those after it here. */
const STAGE_FILES = ['scored', 'judged', 'transcripts', 'trials', 'questions'].map((name) => `${name}.jsonl`);

async function isFolder(path: string): Promise<boolean> {
  try {
    return path !== '-' && (await stat(path)).isDirectory();
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** What a manifest says was asked for. Its times and costs differ between any two runs. */
async function settingsIn(folder: string): Promise<Fields | undefined> {
  const path = join(folder, 'manifest.json');
  if (!existsSync(path)) return undefined;
  try {
    const manifest = parseLine(await readFile(path), { advice: 'Restore it, or name the two stage files' });
    if (!isFields(manifest)) return undefined;
    return { version: manifest.version ?? null, ...(manifest.settings as object) };
  } catch (error) {
    throw error instanceof InputError ? error.at(path) : unreadable(path, error);
  }
}

export interface Sides {
  files: [a: string, b: string];
  settings?: FieldChanges;
}

/** The two files to compare: of two runs, those of the latest stage that both have finished. */
export async function sidesOf(a: string, b: string): Promise<Sides> {
  if (a === '-' && b === '-') throw new InputError('only one side can be stdin. Name a file for the other');
  const [inA, inB] = [await isFolder(a), await isFolder(b)];
  if (!inA && !inB) return { files: [a, b] };
  const names = inA && inB ? STAGE_FILES : [basename(inA ? b : a)];
  const files = names
    .map((name): Sides['files'] => [inA ? join(a, name) : a, inB ? join(b, name) : b])
    .find((pair) => pair.every(existsSync));
  if (!files) {
    throw new InputError(
      `${a} and ${b} have no stage file in common, such as scored.jsonl. Name two runs or two files`,
    );
  }
  const [ofA, ofB] = inA && inB ? [await settingsIn(a), await settingsIn(b)] : [];
  return { files, settings: ofA && ofB && changesBetween(fingerprintOf(ofA, true), fingerprintOf(ofB, true)) };
}
