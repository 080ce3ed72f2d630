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
  /** Whether it responded when it was last asked that. */
  heard = false;
  private failures = 0;
  private restUntil = 0;

  /** `address` is for messages: it lacks the query, which may hold a key. */
  constructor(
    readonly transport: Transport,
    readonly address: string = '',
  ) {}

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

  /** It may be another server when it is back. */
  down(): void {
    this.server = undefined;
    this.failed();
  }

  failed(): void {
    const now = performance.now();
    if (now >= this.restUntil) this.restUntil = now + Math.min(LONGEST_REST_MS, FIRST_REST_MS * 2 ** this.failures++);
    this.failures ||= 1;
  }
}

/** The least busy replica that is not resting, and among equals the one that has waited longest. */
function choose(replicas: Replica[], avoid?: Replica): Replica {
  const now = performance.now();
  const rank = (one: Replica): number => Number(one === avoid) + Number(one.resting(now));
  const chosen = replicas.reduce((best, one) =>
    (rank(one) - rank(best) || one.flying - best.flying || one.lastUsed - best.lastUsed) < 0 ? one : best,
  );
  chosen.lastUsed = now;
  return chosen;
}

/** The way of one call's tries through a model's replicas. */
export class Route {
  private last?: Replica;
  private readonly refusers: Replica[] = [];
  /** Where the next try must go. */
  private offered: Replica[] = [];

  constructor(private readonly replicas: Replica[]) {}

  next(): Replica {
    return (this.last = choose(this.offered.length > 0 ? this.offered.splice(0) : this.replicas, this.last));
  }

  /** The sound ones beside that of the last try. */
  spares(): Replica[] {
    return this.replicas.filter((one) => one !== this.last && one.sound);
  }

  /**
   * Offers a call that the last replica refused to one that has not, if there is any: a replica may have been started
   * with other settings. Unless it is to `insist`, the refusal stands when the others keep failing.
   */
  passOn(insist: boolean): boolean {
    const { replicas, refusers } = this;
    if (refusers.push(this.last as Replica) > 2 * replicas.length && !insist) return false;
    this.offered = replicas.filter((one) => !refusers.includes(one));
    return this.offered.length > 0;
  }
}
