// The least that a script can do with the openai SDK: it asks, and keeps nothing. Usage: sdk.js TRIALS URL CONCURRENCY
import { readFileSync } from 'node:fs';
import { argv } from 'node:process';
import OpenAI from 'openai';

const [file, baseURL, concurrency] = argv.slice(2);
const client = new OpenAI({ baseURL, apiKey: 'none' });
const lines = readFileSync(file, 'utf8').trimEnd().split('\n').values();

async function work() {
  for (const line of lines) await client.chat.completions.create({ model: 'm', messages: JSON.parse(line).messages });
}

await Promise.all(Array.from({ length: Number(concurrency) }, work));
