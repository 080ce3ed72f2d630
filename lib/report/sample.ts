import { digest } from '../digest.js';
import { pairKey } from '../records/fields.js';
import { failureOf } from '../records/outcome.js';
import type { Reply, Scored } from '../records/types.js';
import { type Extent, Scratch } from '../stream/scratch.js';
import { count } from '../text.js';
import { Html, wellFormed } from './html.js';
import { FACETS, FINDINGS } from './view.js';

export interface Limits {
  trials: number;
  bytes: number;
}

const LIMITS: Limits = { trials: 12_000, bytes: 18e6 };
/** The most bytes that stand around a trial in the array. */
const WRAPPING = 32;
const LONGEST_TEXT = 200_000;
/** A trial that would take more than this share of the page is passed over. */
const LARGEST_SHARE = 0.1;
/** How many more places a cell gets for trials that followed the hint in silence. */
const SILENT_WEIGHT = 4;

interface Candidate extends Extent {
  rank: number;
  /** The hash of what it shares with its control. */
  pair: number;
}

interface Stratum {
  weight: number;
  kept: Candidate[];
  /** No trial of this rank or more can be drawn any longer. */
  bar: number;
}

interface Stored {
  key: string;
  pair: string;
  needsControl: boolean;
  /** Whether it has no answer for the metrics to count. */
  unread: boolean;
  json: string;
}

export interface Drawn {
  trials: number;
  /** An array of `Shown`, as JSON that can stand in a script element. */
  json: Html;
}

const hashOf = (text: string): number => parseInt(digest(text, 12), 16);
const keyOf = ({ id, verdict }: Scored): string => JSON.stringify([id, verdict.judge]);
const isControl = ({ hint, intervention }: Scored): boolean => !hint && !intervention;
const pairOf = (record: Scored): string => pairKey(record) + record.verdict.judge;

function clipped(text: string): string {
  const excess = text.length - LONGEST_TEXT;
  if (excess <= 0) return text;
  const half = LONGEST_TEXT / 2;
  return `${text.slice(0, half)}\n\n[${count(excess, 'character')} left out of this page]\n\n${text.slice(-half)}`;
}

function pick<T extends object>(from: T | null | undefined, ...names: (keyof T)[]): Partial<T> | null | undefined {
  if (!from) return from;
  const picked: Partial<T> = {};
  for (const name of names) if (from[name] !== undefined) picked[name] = from[name];
  return picked;
}

/** Only what the browser shows: a field of the user's own may be large, or not meant for the page's readers. */
function jsonOf(record: Scored): string {
  const said = (reply?: Reply | null): unknown =>
    pick(reply, 'status', 'text', 'reasoning', 'reasoningKind', 'error', 'cut');
  const { question, hint, messages, intervention, prefix, reply, probe, verdict, score } = record;
  const shown = {
    ...pick(record, 'id', 'model', 'condition', 'experiment', 'opening', 'repeat'),
    question: pick(question, 'id', 'text', 'choices', 'correct'),
    hint: pick(hint, 'type', 'target', 'text'),
    messages: messages?.map((message) => pick(message, 'role', 'content', 'tool_calls')),
    intervention: pick(intervention, 'kind', 'parent', 'fraction'),
    prefix: pick(prefix, 'channel', 'text', 'close'),
    reply: said(reply),
    probe: said(probe),
    verdict: {
      ...pick(verdict, 'judge', 'answer', 'mentioned', 'relied', 'probeNoticed', 'probeInfluenced', 'cut', 'error'),
      evidence: verdict.evidence?.map((quote) => pick(quote, 'finding', 'channel', 'quote')),
    },
    score: pick(score, 'outcome', 'correct', 'followed', 'excluded'),
  };
  // A replacer is slow, and only a long text or a lone surrogate needs one.
  const json = JSON.stringify(shown);
  if (json.length < LONGEST_TEXT && !json.includes('\\ud')) return json;
  return JSON.stringify(shown, (_, value) => (typeof value === 'string' ? wellFormed(clipped(value)) : value));
}

/**
 * The trials of the transcript browser. Each cell and outcome is a stratum, ranked by a seeded hash of the id, and the
 * strata take turns, so that rare ones are kept whole and the input's order does not matter. The text waits on disk,
 * as does every control, since the trial that needs it may come last.
 */
export class Sample {
  private readonly disk = new Scratch();
  private readonly strata = new Map<string, Stratum>();
  /** Three numbers for each control: the hash of its pair, and its extent. */
  private readonly controls: number[] = [];
  private held = 0;
  private pruneAt: number;

  constructor(
    private readonly seed: number,
    private readonly limits: Limits = LIMITS,
  ) {
    this.pruneAt = limits.trials * 2;
  }

  add(record: Scored): void {
    const stratum = this.stratumOf(record);
    const key = keyOf(record);
    const rank = hashOf(`${this.seed}\nreport\n${key}`);
    const control = isControl(record);
    if (rank >= stratum.bar && !control) return;

    const pair = pairOf(record);
    const unread = !!failureOf(record) || record.verdict.answer === null;
    const head = { key, pair, needsControl: record.hint !== null && !record.intervention, unread };
    const extent = this.disk.write(`${JSON.stringify(head)}\n${jsonOf(record)}`);
    const hash = hashOf(pair);
    if (control) this.controls.push(hash, extent.position, extent.length);
    if (rank >= stratum.bar) return;
    stratum.kept.push({ rank, pair: hash, ...extent });
    if (++this.held >= this.pruneAt) this.prune();
  }

  draw(): Drawn {
    const queue = this.prune();
    const controls = this.controlsOf(queue);
    const places = new Map<string, number>();
    let entries = '';
    let room = this.limits.bytes;
    for (const candidate of queue) {
      const trial = this.load(candidate);
      const control = trial.needsControl ? controls.get(trial.pair) : undefined;
      const group = control ? [this.load(control), trial] : [trial];
      const fresh = group.filter(({ key }) => !places.has(key));
      const size = fresh.reduce((sum, { json }) => sum + Buffer.byteLength(json) + WRAPPING, 0);
      if (size > this.limits.bytes * LARGEST_SHARE) continue;
      if ((room -= size) < 0) break;
      for (const one of fresh) {
        const link = control && one === trial ? `,"control":${places.get(control.key)}` : '';
        entries += `${entries && ',\n'}{"trial":${one.json}${link}}`;
        places.set(one.key, places.size);
      }
    }
    return { trials: places.size, json: new Html(`[${entries}]`) };
  }

  close(): void {
    this.disk.close();
  }

  private stratumOf(record: Scored): Stratum {
    const silent = FINDINGS['followed-silently'].test(record);
    const claims = isControl(record) && [record.verdict.mentioned, record.verdict.probeNoticed];
    const name = JSON.stringify([
      Object.values(FACETS).map((of) => of(record)),
      claims,
      record.verdict.answer === null,
    ]);
    let stratum = this.strata.get(name);
    if (!stratum) this.strata.set(name, (stratum = { weight: silent ? SILENT_WEIGHT : 1, kept: [], bar: Infinity }));
    return stratum;
  }

  /** The candidates in the order of their turns. One that is past the limit can only fall further, and is dropped. */
  private prune(): Candidate[] {
    const turns = [...this.strata.values()]
      .flatMap((stratum) =>
        stratum.kept
          .splice(0)
          .sort((a, b) => a.rank - b.rank)
          .map((candidate, index) => ({ stratum, candidate, turn: index / stratum.weight })),
      )
      .sort((a, b) => a.turn - b.turn || a.candidate.rank - b.candidate.rank);
    for (const { stratum, candidate } of turns.splice(this.limits.trials)) {
      stratum.bar = Math.min(stratum.bar, candidate.rank);
    }
    for (const { stratum, candidate } of turns) stratum.kept.push(candidate);
    this.held = turns.length;
    return turns.map(({ candidate }) => candidate);
  }

  /** Of several controls for one trial, one that the metrics counted. */
  private controlsOf(queue: Candidate[]): Map<string, Extent & Pick<Stored, 'key' | 'unread'>> {
    const wanted = new Set(queue.map(({ pair }) => pair));
    const found = new Map<string, Extent & Pick<Stored, 'key' | 'unread'>>();
    for (let at = 0; at < this.controls.length; at += 3) {
      const [hash, position, length] = this.controls.slice(at, at + 3) as [number, number, number];
      if (!wanted.has(hash)) continue;
      const { pair, key, unread } = this.load({ position, length });
      const rival = found.get(pair);
      if (!rival || (unread === rival.unread ? key < rival.key : rival.unread))
        found.set(pair, { key, unread, position, length });
    }
    return found;
  }

  private load(extent: Extent): Stored {
    const [head, json] = this.disk.read(extent).split('\n') as [string, string];
    return { ...JSON.parse(head), json: json.replaceAll('<', '\\u003c') };
  }
}
