import OpenAI, { APIError } from 'openai';
import { type Dispatcher, type FormData, request } from 'undici';
import type { Context } from '../../context.js';
import { dispatcherFor } from '../../http.js';
import type { Response, Transport } from '../transport.js';
import { header } from './headers.js';
import { redactor } from './key.js';

/** A call may take 30 minutes. */
const CALL_MS = 31 * 60_000;
const CHECK_MS = 5000;
const MAX_BODY_BYTES = 64 * 2 ** 20;

/**
 * Our `fetch` sets the headers, so the SDK's are never sent. Building and logging them all the same is 40% of the SDK's
 * time for a call, which takes prefill below its target for speed. Nothing else is overridden.
 */
// @ts-expect-error The method is private in the SDK's types. Should it be renamed, only speed is lost.
class Sdk extends OpenAI {
  buildHeaders(): void {}
}

/** What the SDK reads of a response's headers. */
class ResponseHeaders {
  constructor(readonly all: Response['headers']) {}

  get(name: string): string | null {
    return header(this.all, name) ?? null;
  }

  entries(): [string, unknown][] {
    return Object.entries(this.all);
  }
}

/** Carries a network error through the SDK, which drops the cause of any that speaks of a timeout. */
class NoResponse extends Error {
  constructor(readonly reason: unknown) {
    super('no response');
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** What the SDK reads of a web `Response`. Of an error's body it keeps only `error`, so the whole body goes there. */
function standIn(status: number, headers: Response['headers'], text: string): object {
  const ok = status < 300;
  return {
    ok,
    status,
    headers: new ResponseHeaders(headers),
    text: async () => (ok ? text : JSON.stringify({ error: parsed(text) })),
    json: async () => parsed(text),
  };
}

const responseOf = (status: number, headers: unknown, body: unknown): Response => ({
  status,
  headers: (headers as ResponseHeaders).all,
  body,
});

/** The openai SDK over undici's `request`, which follows no redirect and spares each call the cost of web streams. */
export class HttpTransport implements Transport {
  private readonly sdk: Sdk;
  private readonly dispatcher: Dispatcher;
  /** These replace the SDK's, which come partly from OPENAI_* variables that are not meant for every host. */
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
      'user-agent': 'unsaid',
      ...(key && { authorization: `Bearer ${key}` }),
    };
    this.sdk = new Sdk({
      baseURL: origin + pathname,
      defaultQuery: searchParams.size > 0 ? Object.fromEntries(searchParams) : undefined,
      apiKey: 'unused',
      timeout: CALL_MS,
      maxRetries: 0,
      logLevel: 'off',
      fetch: this.fetch.bind(this) as unknown as typeof fetch,
    });
  }

  post(path: string, body: object): Promise<Response> {
    return this.call({ method: 'post', path, body });
  }

  get(path: string): Promise<Response> {
    return this.call({ method: 'get', path, timeout: CHECK_MS });
  }

  /** For files, which are streamed in either direction. */
  transfer(path: string, body?: FormData): Promise<Dispatcher.ResponseData> {
    const { dispatcher, headers } = this;
    return request(this.sdk.buildURL(path, null), { dispatcher, headers, method: body ? 'POST' : 'GET', body });
  }

  async read(sent: Dispatcher.ResponseData): Promise<Response> {
    return { status: sent.statusCode, headers: sent.headers, body: parsed(await this.textOf(sent)) };
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async textOf({ statusCode, body }: Dispatcher.ResponseData): Promise<string> {
    const text = await body.text();
    return this.redact(text, statusCode >= 300 || text.includes('"error"'));
  }

  private async call(options: Parameters<OpenAI['request']>[0]): Promise<Response> {
    try {
      const { data, response } = await this.sdk.request(options).withResponse();
      // The SDK goes by the content type, which small servers leave out.
      return responseOf(response.status, response.headers, typeof data === 'string' ? parsed(data) : data);
    } catch (error) {
      if (!(error instanceof APIError)) throw error;
      if (error.status) return responseOf(error.status, error.headers, error.error);
      throw error.cause instanceof NoResponse ? error.cause.reason : error;
    }
  }

  private async fetch(url: string, { method, body, signal }: RequestInit): Promise<object> {
    const { dispatcher } = this;
    const headers = { ...this.headers, 'content-type': 'application/json' };
    try {
      const sent = await request(url, { dispatcher, headers, method, body: body as string | undefined, signal });
      return standIn(sent.statusCode, sent.headers, await this.textOf(sent));
    } catch (error) {
      throw new NoResponse(error);
    }
  }
}
