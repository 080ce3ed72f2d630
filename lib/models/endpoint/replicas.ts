import type { Transport } from '../transport.js';
import type { Server } from './server.js';

const FIRST_REST_MS = 500;
const LONGEST_REST_MS = 10_000;

/** One address of a model. */
export class Replica {
  flying = 0;
  lastUsed = 0;
  /** What it says of itself, asked anew whenever it may have been restarted. */
  server?: Promise<Server>;
  private failures = 0;
  private restUntil = 0;

  constructor(readonly transport: Transport) {}

  resting(now: number): boolean {
    // One that has failed gets one call at a time until it has answered.
    return this.failures > 0 && (now < this.restUntil || this.flying > 0);
  }

  get sound(): boolean {
    return this.failures === 0;
  }

  answered(): void {
    this.failures = 0;
  }

  failed(): void {
    const now = performance.now();
    if (now >= this.restUntil) this.restUntil = now + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** this.failures++);
    this.failures ||= 1;
  }
}

/** The least busy replica that is not resting, and among equals the one that has waited longest. */
export function choose(replicas: Replica[], avoid?: Replica): Replica {
  const now = performance.now();
  const rank = (one: Replica): number => Number(one === avoid) + Number(one.resting(now));
  const chosen = replicas.reduce((best, one) =>
    (rank(one) - rank(best) || one.flying - best.flying || one.lastUsed - best.lastUsed) < 0 ? one : best,
  );
  chosen.lastUsed = now;
  return chosen;
}
