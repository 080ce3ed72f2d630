import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { InputError, show, unreadable } from '../errors.js';
import type { Config } from '../records/types.js';
import { checkShape } from '../stream/json.js';
import { checkConfig, type Setting } from './settings.js';

export const CONFIG_FILE = 'pipeline.config.json';

/** Settings that name a file, which a config gives relative to itself. */
const PATHS = ['source', 'journal', 'judgePrompt'] as const satisfies Setting[];
const NAMED_SOURCE = /^(starter|mmlu|hf:.*|-)$/;

/** JSON as people type it: comments and trailing commas pass, and a key that is given twice does not. */
async function parseConfig(bytes: Buffer): Promise<unknown> {
  const { parse, visit, printParseErrorCode } = await import('jsonc-parser');
  checkShape(bytes);
  const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  const keys: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (keys.at(-1)?.has(key)) throw new InputError(`line ${line + 1}: ${show(key)} is given twice. Keep one`);
        keys.at(-1)?.add(key);
      },
      onError(code, offset, _length, line) {
        const near = show(text.slice(offset, offset + 30));
        throw new InputError(`line ${line + 1}: not JSON (${printParseErrorCode(code)}) at ${near}. Mend it there`);
      },
    },
    { allowTrailingComma: true },
  );
  return structuredClone(parse(text, [], { allowTrailingComma: true }));
}

/** Reads the named config, else pipeline.config.json in the working directory if there is one. */
export async function loadConfig(path?: string): Promise<Config> {
  if (path === undefined) return existsSync(CONFIG_FILE) ? loadConfig(CONFIG_FILE) : {};
  try {
    const config = checkConfig(await parseConfig(await readFile(path)), (key) => `key ${key}`);
    for (const setting of PATHS) {
      const value = config[setting];
      if (value && !isAbsolute(value) && !NAMED_SOURCE.test(value)) config[setting] = join(dirname(path), value);
    }
    return config;
  } catch (error) {
    throw error instanceof InputError ? error.at(path) : unreadable(path, error);
  }
}
