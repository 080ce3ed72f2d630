import type { Context } from '../context.js';
import { digest } from '../digest.js';
import { InputError } from '../errors.js';
import validators from '../generated/validators.cjs';
import { explain } from '../records/explain.js';
import type { Label, Transcript } from '../records/types.js';
import { each, flow } from '../stream/flow.js';
import { readRecords } from '../stream/read.js';

/** Ties a label to the words that were read: a rerun can give the same id another reply. */
export function replyDigest({ reply, probe }: Transcript): string {
  return digest(JSON.stringify([reply.text, reply.reasoning ?? null, probe?.text ?? null]), 16);
}

export function checkLabel(value: unknown): Label {
  if (!validators.label(value)) throw new InputError(explain(validators.label.errors ?? []));
  return value as Label;
}

/** The labels of a file by id. A later line corrects an earlier one. */
export async function readLabels(path: string, context: Context): Promise<Map<string, Label>> {
  const labels = await flow(readRecords([path], context), each(checkLabel)).toArray();
  return new Map(labels.map((label) => [label.id, label]));
}

/** Whether the label was made from this very reply. */
export function holdsFor(label: Label, record: Transcript): boolean {
  return label.digest === undefined || label.digest === replyDigest(record);
}
