import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { InputError, unreadable } from '../errors.js';
import type { Config } from '../records/types.js';
import { parseDocument } from '../stream/document.js';
import { checkConfig, type Setting } from './settings.js';

export const CONFIG_FILE = 'pipeline.config.json';

/** Settings that name a file, which a config gives relative to itself. */
const PATHS = ['source', 'journal', 'judgePrompt', 'labels'] as const satisfies Setting[];
const NAMED_SOURCE = /^(starter|mmlu|hf:.*|-)$/;

/** Reads the named config, else pipeline.config.json in the working directory if there is one. */
export async function loadConfig(path?: string): Promise<Config> {
  if (path === undefined) return existsSync(CONFIG_FILE) ? loadConfig(CONFIG_FILE) : {};
  try {
    const config = checkConfig(await parseDocument(await readFile(path)), (key) => `key ${key}`);
    for (const setting of PATHS) {
      const value = config[setting];
      if (value && !isAbsolute(value) && !NAMED_SOURCE.test(value)) config[setting] = join(dirname(path), value);
    }
    return config;
  } catch (error) {
    throw error instanceof InputError ? error.at(path) : unreadable(path, error);
  }
}
