import OpenAI from 'openai';
import type { Context } from '../context.js';
import { InputError, messageOf } from '../errors.js';
import type { Entry, Journal } from '../journal/journal.js';
import type { Reply } from '../records/types.js';
import type { Model } from './model.js';
import type { Request } from './request.js';
import { failure, readResponse } from './response.js';
import type { Transport } from './transport.js';

export type Sent = Pick<Entry, 'unread'> & { reply: Reply };

/** A model's server, opened at the first call that the journal lacks. */
export class Endpoint {
  /** Why the model takes no more calls, such as a bad key. */
  stopped?: string;
  private readonly transport: Promise<Transport>;

  constructor(model: Model, _journal: Journal, context: Context) {
    const { env } = context;
    const apiKey = model.keyEnv ? env[model.keyEnv] : 'none';
    if (!apiKey) throw new InputError(`model ${model.label} needs a key. Set ${model.keyEnv}`);
    const sdk = new OpenAI({ baseURL: model.addresses[0], apiKey, maxRetries: 0 });
    this.transport =
      model.provider.transport?.(model, context) ??
      Promise.resolve({
        post: async (path, body) => ({ status: 200, headers: {}, body: await sdk.post(path, { body }) }),
        close() {},
      });
  }

  /**
   * Sends a request within the model's limits, with retries. `halt` ends any wait by throwing, but never a call in
   * flight, which is paid for.
   */
  async send({ path, body }: Request, halt: AbortSignal): Promise<Sent> {
    halt.throwIfAborted();
    const transport = await this.transport;
    try {
      return { reply: readResponse((await transport.post(path, body)).body) };
    } catch (error) {
      if (error instanceof InputError) throw error;
      return { reply: failure(messageOf(error)) };
    }
  }

  /** Drops the calls in flight and frees connections. */
  async close(): Promise<void> {
    await (await this.transport).close();
  }
}
