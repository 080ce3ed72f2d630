// Settings of V8. Each waits until it is needed, because Node loads its own modules more slowly once any is set.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { createRequire } from 'node:module';
import type * as V8 from 'node:v8';

const LARGE_HEAP_BYTES = 64 * 2 ** 20;
const WATCH_MS = 200;
const CONNECTING = 'undici:client:beforeConnect';

const set = (flag: string): void => (createRequire(import.meta.url)('node:v8') as typeof V8).setFlagsFromString(flag);

/** On a large machine V8 lets the heap grow to four times what is live. For a small heap, that saves time. */
function boundHeap(): void {
  const watch = setInterval(() => {
    if (process.memoryUsage().heapUsed < LARGE_HEAP_BYTES) return;
    set('--heap-growing-percent=20');
    clearInterval(watch);
  }, WATCH_MS).unref();
}

/** V8 starts to optimise undici's HTTP parser at the first reply. That takes 90 ms, which an exit has to wait for. */
function spareParser(): void {
  set('--wasm-tiering-budget=30000000');
  unsubscribe(CONNECTING, spareParser);
}

export function tuneV8(): void {
  boundHeap();
  subscribe(CONNECTING, spareParser);
}
