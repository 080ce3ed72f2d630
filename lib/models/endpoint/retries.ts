// Whether and when a failed call is tried again, given how the model's other calls fare. Times are in milliseconds.
import { LONGEST_WAIT_MS, type Outcome } from './faults.js';

const FIRST_DELAY = 150;
const LONGEST_DELAY = 15_000;
const TRIES = 6;
const COSTLY_TRIES = 3;
/** A call is refused for its pace this often while no other gets through, and this often in all. */
const REFUSALS = { idle: 8, all: 100 };
/** How long a whole server may be out. One that never answered is more likely a wrong address than a restart. */
const PATIENCE = { unknown: 5000, known: 30_000, throttled: 65_000, loading: 10 * 60_000 };
/** After so many calls in a row have failed for good, the next ones get a single retry. */
const HOPELESS = 8;
/** A time without failures that ends an outage. */
const QUIET = 20_000;

type Trouble = 'down' | 'throttled' | 'failing';

/** What a model's calls have in common. */
export class Health {
  successes = 0;
  /** Calls that are being retried. */
  failing = 0;
  /** Calls that failed for good since the last success. */
  lost = 0;
  /** Whether a connection was ever made. */
  contacted = false;
  private readonly troubles = new Map<Trouble, { since: number; last: number }>();

  constructor(readonly concurrency: number) {}

  succeeded(): void {
    this.successes++;
    this.lost = 0;
    if (this.troubles.size > 0) this.troubles.clear();
  }

  /** Notes a failure, and tells how long calls have been failing in this way with no success between. */
  trouble(kind: Trouble): number {
    const last = performance.now();
    const known = this.troubles.get(kind);
    // Slow calls may be under way for minutes between two outages, with no success to mark the end of the first.
    const since = known && (kind === 'throttled' || last - known.last < QUIET) ? known.since : last;
    this.troubles.set(kind, { since, last });
    return last - since;
  }

  /** Enough that a few trials which always fail do not pass for a broken server. */
  get broken(): boolean {
    return this.lost >= Math.max(48, 2 * this.concurrency);
  }
}

const backoff = (failures: number): number => Math.min(LONGEST_DELAY, FIRST_DELAY * 2 ** failures);

/** The retries of one call. */
export class Retries {
  private failures = 0;
  private costly = 0;
  private refusals = 0;
  private idleRefusals = 0;
  private waits = 0;
  private successesAtFirst?: number;
  private successesAtLast?: number;

  constructor(private readonly health: Health) {}

  /** The wait after a 429. */
  pause({ wait }: Outcome): number {
    if (wait === undefined) return backoff(Math.max(this.idleRefusals, Math.min(this.refusals, 4)) + 1);
    // A server that keeps asking for no wait at all still gets one.
    return Math.max(wait, Math.min(1000, 10 * 2 ** this.refusals));
  }

  /** The wait before the next try, with jitter; undefined if there is to be none. `spare` tells of another replica. */
  next(outcome: Outcome, spare: boolean): number | undefined {
    const { health } = this;
    if (this.successesAtFirst === undefined)
      [this.successesAtFirst, health.failing] = [health.successes, health.failing + 1];
    const delay = outcome.fault === 'throttled' ? this.throttled(outcome) : this.failed(outcome, spare);
    if (delay === undefined || delay > LONGEST_WAIT_MS) return undefined;
    return delay + Math.random() * Math.min(delay / 4, 2000);
  }

  end(): void {
    if (this.successesAtFirst !== undefined) this.health.failing--;
  }

  private throttled(outcome: Outcome): number | undefined {
    const { health } = this;
    const trouble = health.trouble('throttled');
    const pause = this.pause(outcome);
    this.idleRefusals = this.successesAtLast === health.successes ? this.idleRefusals + 1 : 0;
    this.successesAtLast = health.successes;
    // A limit by the minute stays shut that long, whatever it says or fails to say.
    const window = health.successes > 0 && this.everyone() && trouble < PATIENCE.throttled;
    const idle = outcome.wait === undefined ? TRIES : REFUSALS.idle;
    if (++this.refusals >= REFUSALS.all || (this.idleRefusals >= idle && !window)) return undefined;
    return this.idleRefusals > 2 ? Math.max(pause, backoff(this.idleRefusals - 3)) : pause;
  }

  private failed({ fault, wait = 0 }: Outcome, spare: boolean): number | undefined {
    const { health } = this;
    const down = fault === 'unreachable' || fault === 'loading';
    const trouble = health.trouble(down ? 'down' : 'failing');
    const again = (): number => Math.max(wait, Math.min(1000, backoff(this.waits++)));
    if (down) {
      const patience = fault === 'loading' ? 'loading' : health.contacted ? 'known' : 'unknown';
      return spare ? 0 : trouble < PATIENCE[patience] ? again() : undefined;
    }
    if (fault === 'costly' && ++this.costly >= COSTLY_TRIES) return undefined;
    if (++this.failures < (health.lost >= HOPELESS ? 2 : TRIES)) return Math.max(wait, backoff(this.failures - 1));
    return health.successes > 0 && this.everyone() && trouble < PATIENCE.known ? again() : undefined;
  }

  /** Whether the fault looks like the server's rather than this call's. */
  private everyone(): boolean {
    const { failing, concurrency, successes } = this.health;
    return failing >= 3 && (failing >= concurrency || successes === this.successesAtFirst);
  }
}
