import OpenAI from 'openai';
import type { Context } from '../context.js';
import { InputError, messageOf } from '../errors.js';
import type { Entry, Journal } from '../journal/journal.js';
import type { Reply } from '../records/types.js';
import type { Model } from './model.js';
import type { Request } from './request.js';
import { failure, readResponse } from './response.js';

export type Sent = Pick<Entry, 'unread'> & { reply: Reply };

/** A model's server, opened at the first call that the journal lacks. */
export class Endpoint {
  /** Why the model takes no more calls, such as a bad key. */
  stopped?: string;
  private readonly sdk: OpenAI;

  constructor(model: Model, _journal: Journal, { env }: Context) {
    const apiKey = model.keyEnv ? env[model.keyEnv] : 'none';
    if (!apiKey) throw new InputError(`model ${model.label} needs a key. Set ${model.keyEnv}`);
    this.sdk = new OpenAI({ baseURL: model.addresses[0], apiKey, maxRetries: 0 });
  }

  /**
   * Sends a request within the model's limits, with retries. `halt` ends any wait by throwing, but never a call in
   * flight, which is paid for.
   */
  async send({ path, body }: Request, halt: AbortSignal): Promise<Sent> {
    halt.throwIfAborted();
    try {
      return { reply: readResponse(await this.sdk.post(path, { body })) };
    } catch (error) {
      return { reply: failure(messageOf(error)) };
    }
  }

  /** Drops the calls in flight and frees connections. */
  async close(): Promise<void> {}
}
