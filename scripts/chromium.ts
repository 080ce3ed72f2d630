import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

/** The browser that CHROMIUM names, else the one on the PATH. */
export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = process.env.CHROMIUM ?? folders.map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!executablePath) throw new Error('chromium is not on the PATH. Install it, or set CHROMIUM to a browser’s path');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
