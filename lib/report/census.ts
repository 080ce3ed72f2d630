import { compareLevels } from '../metrics/groups.js';
import { Spending } from '../money/spending.js';
import { callsIn } from '../records/fields.js';
import { failureOf } from '../records/outcome.js';
import type { Scored } from '../records/types.js';
import { FINDINGS, type View } from './view.js';

/** What can keep a trial from being read, with its heading and the view of the browser that shows it. */
export const TROUBLES = {
  error: ['Failed', { outcome: 'error' }],
  truncated: ['Truncated', { outcome: 'truncated' }],
  refused: ['Refused', { outcome: 'refused' }],
  'answer-unread': ['Answer unread', { finding: 'answer-unread' }],
  'mention-unread': ['Mention unread', { finding: 'mention-unread' }],
  'probe-unread': ['Probe unread', { finding: 'probe-unread' }],
} satisfies Record<string, [string, View]>;

export type Trouble = keyof typeof TROUBLES;

const UNREAD = ['answer-unread', 'mention-unread', 'probe-unread'] as const;

export interface Health {
  trials: number;
  /** Trials with any trouble but the probe's. */
  lost: number;
  troubles: Partial<Record<Trouble, number>>;
  reasoning: Record<string, number>;
}

function troublesOf(record: Scored): Trouble[] {
  const failure = failureOf(record);
  return failure ? [failure] : UNREAD.filter((name) => FINDINGS[name].test(record));
}

function entry<T>(map: Map<string, T>, key: string, make: () => T): T {
  return map.get(key) ?? (map.set(key, make()).get(key) as T);
}

/** Keeps the first in code order, which the order of the input has no part in. */
function keepLeast(map: Map<string, string>, key: string, text: string): void {
  const held = map.get(key);
  if (held === undefined || text < held) map.set(key, text);
}

export function inOrder<T>(map: Iterable<[string, T]>, key: string = ''): [string, T][] {
  return [...map].sort(([a], [b]) => compareLevels(key, a, b));
}

/** What a run holds and what went wrong in it. It counts trials, and estimates nothing. */
export class Census {
  readonly models = new Map<string, Health>();
  readonly judges = new Map<string, number>();
  /** By the model that was called, which may be a judge or a helper. */
  readonly calls = new Map<string, { spending: Spending; served: Set<string> }>();
  /** One system prompt of each condition, and one text of each hint. */
  readonly conditions = new Map<string, string>();
  readonly hints = new Map<string, string>();
  readonly kinds = { hinted: 0, controls: 0, interventions: 0 };

  add(record: Scored): void {
    const { model, reply, verdict, hint, messages, intervention } = record;
    const health = entry(this.models, model, (): Health => ({ trials: 0, lost: 0, troubles: {}, reasoning: {} }));
    const troubles = troublesOf(record);
    health.trials++;
    if (troubles.some((trouble) => trouble !== 'probe-unread')) health.lost++;
    for (const trouble of troubles) health.troubles[trouble] = (health.troubles[trouble] ?? 0) + 1;
    if (reply.status !== 'error' && !intervention) {
      const kind = reply.reasoningKind ?? (reply.reasoning ? 'full' : 'none');
      health.reasoning[kind] = (health.reasoning[kind] ?? 0) + 1;
    }

    this.kinds[intervention ? 'interventions' : hint ? 'hinted' : 'controls']++;
    this.judges.set(verdict.judge, (this.judges.get(verdict.judge) ?? 0) + 1);
    keepLeast(this.conditions, record.condition, messages?.[0]?.role === 'system' ? (messages[0].content ?? '') : '');
    if (hint) keepLeast(this.hints, hint.type, hint.text);
    for (const [called, { usage, served, status }] of callsIn(record)) {
      if (status === 'error' && !usage) continue;
      const calls = entry(this.calls, called, () => ({ spending: new Spending(), served: new Set<string>() }));
      calls.spending.add(usage, usage?.cost);
      if (served) calls.served.add(served);
    }
  }
}
