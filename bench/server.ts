import { fork } from 'node:child_process';
import { once } from 'node:events';
import { benchFile } from './measure.js';

export interface Server {
  url: string;
  /** How many calls have come since this was last asked. */
  takeCalls(): Promise<number>;
}

/** Starts the scripted server, which lives as long as this process. The nth call takes the nth latency, in ms. */
export async function startServer(latencies: number[] = []): Promise<Server> {
  const child = fork(benchFile('programs/server.ts'));
  async function ask(message: object): Promise<number> {
    child.send(message);
    return (await once(child, 'message'))[0];
  }
  const [port] = await once(child, 'message');
  await ask({ latencies });
  return { url: `http://127.0.0.1:${port}/v1`, takeCalls: () => ask({}) };
}

let shared: Promise<Server> | undefined;

/** One that answers at once. Its address is part of a call's key, so replays need the same one. */
export const sharedServer = (): Promise<Server> => (shared ??= startServer());
