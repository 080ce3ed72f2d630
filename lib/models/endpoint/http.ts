import type { Readable } from 'node:stream';
import OpenAI from 'openai';
import { type Dispatcher, request } from 'undici';
import type { Context } from '../../context.js';
import { dispatcherFor } from '../../http.js';
import type { Response, Transport } from '../transport.js';
import { redactor } from './key.js';

/** A call may take 30 minutes. */
const CALL_MS = 31 * 60_000;
const CHECK_MS = 5000;
const MAX_BODY_BYTES = 64 * 2 ** 20;

type Built = Awaited<ReturnType<OpenAI['buildRequest']>>;

/** The SDK's own headers come partly from the process's OPENAI_* variables, which are not meant for every host. */
class Sdk extends OpenAI {
  override async buildRequest({ method, path, body }: Parameters<OpenAI['buildRequest']>[0]): Promise<Built> {
    const req = { method, body: body === undefined ? undefined : JSON.stringify(body) } as Built['req'];
    return { req, url: this.buildURL(path, null), timeout: method === 'get' ? CHECK_MS : CALL_MS };
  }
}

/** All that the SDK reads of a response. It is always told of success: it would drop error bodies and causes. */
const DELIVERED = { ok: true, status: 200, headers: new Map<string, string>() };
type Delivered = typeof DELIVERED & ({ response: Response } | { error: unknown });

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** The openai SDK over undici's `request`, which follows no redirect and spares each call the cost of web streams. */
export class HttpTransport implements Transport {
  private readonly sdk: OpenAI;
  private readonly dispatcher: Dispatcher;
  private readonly headers: Record<string, string>;
  private readonly redact: ReturnType<typeof redactor>;

  constructor(address: string, key: string | undefined, env: Context['env'], maxResponseSize: number = MAX_BODY_BYTES) {
    const { origin, pathname, searchParams } = new URL(address);
    this.dispatcher = dispatcherFor(env, {
      headersTimeout: CALL_MS,
      bodyTimeout: CALL_MS,
      maxResponseSize,
    });
    this.redact = redactor(key);
    this.headers = {
      accept: 'application/json',
      'content-type': 'application/json',
      'user-agent': 'unsaid',
      ...(key && { authorization: `Bearer ${key}` }),
    };
    this.sdk = new Sdk({
      baseURL: origin + pathname,
      defaultQuery: searchParams.size > 0 ? Object.fromEntries(searchParams) : undefined,
      apiKey: 'unused',
      maxRetries: 0,
      logLevel: 'off',
      fetch: this.fetch.bind(this) as unknown as typeof fetch,
    });
  }

  post(path: string, body: object): Promise<Response> {
    return this.call('post', path, body);
  }

  get(path: string): Promise<Response> {
    return this.call('get', path);
  }

  /** For files, which are streamed in either direction. */
  transfer(
    path: string,
    upload?: { headers: Record<string, string>; body: Readable },
  ): Promise<Dispatcher.ResponseData> {
    const { dispatcher } = this;
    const headers = { ...this.headers, ...upload?.headers };
    return request(this.sdk.buildURL(path, null), {
      dispatcher,
      headers,
      method: upload ? 'POST' : 'GET',
      body: upload?.body,
    });
  }

  async read({ statusCode: status, headers, body }: Dispatcher.ResponseData): Promise<Response> {
    const text = await body.text();
    return { status, headers, body: parsed(this.redact(text, status >= 300 || text.includes('"error"'))) };
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async call(method: 'get' | 'post', path: string, body?: object): Promise<Response> {
    const delivered = (await this.sdk.request({ method, path, body }).asResponse()) as unknown as Delivered;
    if ('error' in delivered) throw delivered.error;
    return delivered.response;
  }

  private async fetch(url: string, { method, body, signal }: RequestInit): Promise<Delivered> {
    try {
      const { dispatcher, headers } = this;
      const sent = await request(url, { dispatcher, headers, method, body: body as string | undefined, signal });
      return { ...DELIVERED, response: await this.read(sent) };
    } catch (error) {
      return { ...DELIVERED, error };
    }
  }
}
