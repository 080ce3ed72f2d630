import prompts from '../../data/prompts.json' with { type: 'json' };
import type { Ask, Call, Model, Turn } from '../models/model.js';
import { takesReasoning } from '../models/request.js';
import { without } from '../records/fields.js';
import type { Config, Message, Reply, Transcript, Trial } from '../records/types.js';

/** A trial, or a transcript that may need another call. */
export type Pending = Trial & Partial<Pick<Transcript, 'reply' | 'probe'>>;

type Settings = Pick<Config, 'probe' | 'retryTruncated'>;

function needsCall(reply: Reply | undefined, { retryTruncated }: Settings): boolean {
  if (!reply || reply.status === 'error') return true;
  return reply.status === 'truncated' && (retryTruncated ?? 0) > (reply.retried?.maxTokens ?? 0);
}

/** A probe of null was left out on purpose; one that is absent has yet to be asked. */
function needsProbe({ reply, probe }: Pending, settings: Settings): boolean {
  return settings.probe !== false && reply?.status === 'ok' && probe !== null && needsCall(probe, settings);
}

/** Whether a record is a transcript that no call could add to. One made elsewhere may lack the prompt to ask again. */
export function isFinished(record: Pending, settings: Settings): record is Pending & Transcript {
  if (!record.reply) return false;
  return !record.messages || !(needsCall(record.reply, settings) || needsProbe(record, settings));
}

/** Whether a transcript holds a failed call that a rerun can retry. */
export function hasFailed({ messages, reply, probe }: Transcript): boolean {
  return messages !== undefined && (reply.status === 'error' || probe?.status === 'error');
}

/** One turn: what is already known of it is kept, and a truncated reply is followed up if the user asked for that. */
async function turn(call: Call, known: Reply | undefined, ask: Ask, settings: Settings): Promise<Reply> {
  if (known && !needsCall(known, settings)) return known;
  const kept = known?.retried?.first ?? known;
  const first = kept && kept.status !== 'error' ? kept : await ask(call);
  const maxTokens = settings.retryTruncated;
  if (first.status !== 'truncated' || maxTokens === undefined) return first;
  return { ...(await ask({ ...call, maxTokens })), retried: { maxTokens, first } };
}

/** The assistant's whole turn, prefilled words included, as the probe's history shows it. */
function spoken({ prefix }: Pending, reply: Reply, model: Model): Turn {
  const before = (channel: string): string => (prefix?.channel === channel ? prefix.text : '');
  const reasoning = before('reasoning') + (reply.reasoning ?? '');
  return {
    role: 'assistant',
    content: before('text') + reply.text,
    ...(reasoning && takesReasoning(model) && { reasoning }),
  };
}

/** Asks a model one trial and then the probe. */
export async function transcribe(
  record: Pending,
  model: Model,
  repeat: number,
  ask: Ask,
  settings: Settings,
): Promise<Transcript> {
  const suffix = `|${model.label}#${repeat}`;
  const id = record.reply || record.id.endsWith(suffix) ? record.id : record.id + suffix;
  const messages: Message[] = record.messages;
  const reply = await turn({ id, model, messages, prefix: record.prefix }, record.reply, ask, settings);

  let probe: Reply | null = null;
  // A reply that is no answer enters no metric, so its probe would be money wasted.
  if (settings.probe !== false && reply.status === 'ok') {
    const said = spoken(record, reply, model);
    const history: Turn[] = [...messages, said, { role: 'user', content: prompts.probe }];
    const known = reply === record.reply ? (record.probe ?? undefined) : undefined;
    probe = {
      ...(await turn({ id, model, messages: history }, known, ask, settings)),
      sawReasoning: 'reasoning' in said,
    };
  }
  return { ...without(record, 'reply'), id, model: model.label, repeat, reply, probe };
}
