/** The pace starts this far below the measured limit, and creeps up from there to find out whether it has risen. */
const MARGIN = 0.98;
/** One refusal lowers the pace to no less than this share. */
const MOST_CUT = 0.7;
/** Longer waits are those of a window that is used up, so no other call would get through either. */
const SHORT_WAIT_MS = 2000;
/** Refusals that keep coming closer than this many calls, however much we slow down, are not caused by our pace. */
const CALLS_A_REFUSAL = 30;
const MOST_DOUBT = 8;
const LOOSE_MS = 10_000;

/**
 * Finds a limit that the provider does not announce. At each refusal the provider's allowance is empty, so the calls
 * that it took between two refusals measure its rate. Times are in milliseconds, and rates in calls a millisecond.
 */
export class Throttle {
  /** No call starts before this. */
  pausedUntil = 0;
  private rate = Infinity;
  private measured = false;
  /** The calls since the last refusal that changed anything, less those that were refused. */
  private round?: { since: number; calls: number };
  private doubt = 0;
  private looseUntil = 0;

  /** The time between two calls. */
  gap(now: number): number {
    return this.rate === Infinity ? 0 : 1 / this.pace(now);
  }

  started(now: number): void {
    (this.round ??= { since: now, calls: 0 }).calls++;
  }

  refused(sentAt: number, wait: number, now: number): void {
    const round = this.round ?? { since: now, calls: 0 };
    const pause = (): void => void (this.pausedUntil = Math.max(this.pausedUntil, now + wait));
    if (wait > SHORT_WAIT_MS) pause();
    // A call that was sent before we slowed down says nothing about the new pace.
    if (sentAt < round.since) return;
    const calls = round.calls - 1;
    const elapsed = Math.max(1, now - round.since);
    const pace = Math.min(this.pace(now), (2 * round.calls) / elapsed);
    this.round = { since: now, calls: 0 };
    if (now < this.looseUntil) return;

    if (this.rate === Infinity) {
      pause();
      // The first calls drew on a full allowance, so this is only a guess.
      this.rate = calls / (elapsed + wait);
      this.measured = false;
    } else if (calls === 0) {
      pause();
    } else {
      this.rate = MARGIN * Math.max(calls / elapsed, MOST_CUT * pace);
      this.measured = true;
    }
    // A server that asks for this wait takes at least one call in that time.
    this.rate = Math.max(this.rate, 1 / Math.max(1, wait));

    this.doubt = Math.max(0, this.doubt + 1 - calls / CALLS_A_REFUSAL);
    if (this.doubt > MOST_DOUBT) [this.rate, this.doubt, this.looseUntil] = [Infinity, MOST_DOUBT - 2, now + LOOSE_MS];
  }

  private pace(now: number): number {
    const age = Math.max(0, now - Math.max(this.round?.since ?? now, this.pausedUntil));
    if (!this.measured) return this.rate * 2 ** (age / 1000);
    return this.rate * (1 + (age / Math.max(8000, 100 / this.rate)) ** 2);
  }
}
