import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch } from 'openai/resources/batches';
import type { Context } from '../context.js';
import { codeOf, StoppedError } from '../errors.js';
import { complaintIn, describe } from '../models/complaint.js';
import { outcomeOfError } from '../models/endpoint/faults.js';
import { HttpTransport } from '../models/endpoint/http.js';
import { keyOf } from '../models/endpoint/key.js';
import type { Model } from '../models/model.js';
import type { Response } from '../models/transport.js';
import { parseChunks } from '../stream/read.js';
import type { Part, Parts } from './parts.js';

const ANY_SIZE = -1;
const TRIES = 7;
const FIRST_DELAY_MS = 250;

const found = (body: object): Response => ({ status: 200, headers: {}, body });

/** The routes of OpenAI's Batch API. */
export class BatchApi {
  private readonly http: HttpTransport;

  constructor(
    private readonly model: Model,
    private readonly context: Context,
  ) {
    this.http = new HttpTransport(model.addresses[0] as string, keyOf(model, context.env), context.env, ANY_SIZE);
  }

  async upload(parts: Parts, part: Part): Promise<string> {
    // The form is written out here so that the file streams from disk.
    const boundary = randomUUID();
    const field = (disposition: string): string =>
      `--${boundary}\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`;
    const head = `${field('name="purpose"')}batch\r\n${field('name="file"; filename="unsaid.jsonl"')}`;
    const tail = `\r\n--${boundary}--\r\n`;
    const headers = {
      'content-type': `multipart/form-data; boundary=${boundary}`,
      'content-length': String(head.length + part.length + tail.length),
    };
    function* form(): Generator<Buffer> {
      yield Buffer.from(head);
      yield* parts.chunks(part);
      yield Buffer.from(tail);
    }
    const send = async (): Promise<Response> =>
      this.http.read(await this.http.transfer('/files', { headers, body: Readable.from(form()) }));
    return (await this.persist<{ id: string }>(send)).id;
  }

  /** A try that seemed to fail may have made the batch all the same, so it is looked for before another. */
  async create(inputFile: string, path: string): Promise<string> {
    const body = { input_file_id: inputFile, endpoint: `/v1${path}`, completion_window: '24h' };
    const { id } = await this.persist<Batch>(async (tried) => {
      const made = tried > 0 && (await this.find(inputFile));
      return made ? found(made) : this.http.post('/batches', body);
    });
    return id;
  }

  async find(inputFile: string): Promise<Batch | undefined> {
    for (let after = ''; ;) {
      const { data, has_more: more } = await this.persist<{ data: Batch[]; has_more?: boolean }>(() =>
        this.http.get(`/batches?limit=100${after}`),
      );
      const batch = data.find(({ input_file_id: id }) => id === inputFile);
      if (batch || !more || data.length === 0) return batch;
      after = `&after=${encodeURIComponent((data.at(-1) as Batch).id)}`;
    }
  }

  retrieve(id: string): Promise<Batch> {
    return this.persist(() => this.http.get(`/batches/${encodeURIComponent(id)}`));
  }

  /** Gives each row of a file of results to `take`; from the start again, if the download breaks. */
  async rows(file: string, take: (row: unknown) => void): Promise<void> {
    await this.persist(async () => {
      const sent = await this.http.transfer(`/files/${encodeURIComponent(file)}/content`);
      if (sent.statusCode >= 300) return this.http.read(sent);
      // The call of a row that cannot be read is simply still missing.
      for await (const { records } of parseChunks(sent.body, file, { ...this.context, skip() {} }))
        records.forEach(take);
      return found({});
    });
  }

  close(): Promise<void> {
    return this.http.close();
  }

  private async persist<T>(attempt: (tried: number) => Promise<Response>): Promise<T> {
    const { signal } = this.context;
    for (let tried = 0; ; tried++) {
      signal.throwIfAborted();
      const answer = await attempt(tried).catch((error) => {
        if (codeOf(error) === 'ENOSPC') throw error;
        return outcomeOfError(error).reply.error as string;
      });
      if (typeof answer !== 'string' && answer.status < 300 && typeof answer.body === 'object') return answer.body as T;
      const passing =
        typeof answer === 'string' || answer.status < 300 || answer.status === 429 || answer.status >= 500;
      if (!passing || tried + 1 === TRIES) {
        const reason = typeof answer === 'string' ? answer : describe(complaintIn(answer.body, answer.status));
        throw new StoppedError(`the Batch API of ${this.model.label} failed: ${reason}`);
      }
      await sleep(FIRST_DELAY_MS * 2 ** tried * (0.5 + Math.random()), undefined, { signal });
    }
  }
}
