// Takes a picture of a report: the top of the page, all of it, or one part of it. A name that ends in .pdf prints it.
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { launch } from './chromium.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: 'string', default: '1200' },
    height: { type: 'string', default: '900' },
    scale: { type: 'string', default: '2' },
    dark: { type: 'boolean' },
    whole: { type: 'boolean' },
    part: { type: 'string' },
    at: { type: 'string', default: '' },
  },
});
const [report, path] = positionals;
if (!report || !path) {
  console.error(`Usage: tsx scripts/screenshot-report.ts REPORT.html OUT.png|OUT.pdf [--width PX] [--height PX]
  [--scale N] [--dark] [--whole] [--part '#models'] [--at '#trials?finding=switched-silently']`);
  process.exit(2);
}

const browser = await launch();
try {
  const page = await browser.newPage({
    viewport: { width: Number(values.width), height: Number(values.height) },
    deviceScaleFactor: Number(values.scale),
    colorScheme: values.dark ? 'dark' : 'light',
  });
  await page.goto(pathToFileURL(report).href + values.at);
  if (path.endsWith('.pdf')) await page.pdf({ path, format: 'A4' });
  else if (values.part) await page.locator(values.part).screenshot({ path });
  else await page.screenshot({ path, fullPage: values.whole });
} finally {
  await browser.close();
}
