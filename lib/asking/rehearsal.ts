import type { Client, Stored } from '../models/client.js';
import type { Ask } from '../models/model.js';
import { type Request, requestFor } from '../models/request.js';
import type { Reply } from '../records/types.js';

/** Sees the calls that jobs would make, without any being sent. */
export interface Rehearsal {
  stored(request: Request, entry: Stored): void | Promise<void>;
  missing(request: Request): void | Promise<void>;
}

/** Stands for a reply that has yet to be asked. Its steps let later jobs cut it as they would a real one. */
export const STAND_IN = `${'This step of the reasoning has yet to be written.\n'.repeat(12)}Answer: A`;

export function rehearsing(rehearsal: Rehearsal, client: Client): Ask {
  return async (call): Promise<Reply> => {
    const request = requestFor(call);
    const entry = client.replay(request);
    await (entry ? rehearsal.stored(request, entry) : rehearsal.missing(request));
    return entry?.reply ?? { status: 'ok', text: call.placeholder ?? STAND_IN, reasoning: null, reasoningKind: 'none' };
  };
}
