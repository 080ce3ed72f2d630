import type { Reply } from '../records/types.js';

/** An assistant message in any provider's form. */
export interface WireMessage {
  content?: unknown;
  reasoning?: unknown;
  reasoning_content?: unknown;
}

export type Channels = Required<Pick<Reply, 'text' | 'reasoning' | 'reasoningKind'>>;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Keeps an assistant message's reasoning apart from its visible text. */
export function readMessage(message: WireMessage): Channels {
  const content = textOf(message.content);
  const end = content.indexOf('</think>');
  const tagged =
    end < 0
      ? ''
      : content
          .slice(0, end)
          .replace(/^\s*<think>/, '')
          .trim();
  const reasoning = textOf(message.reasoning) || textOf(message.reasoning_content) || tagged || null;
  const text = end < 0 ? content : content.slice(end + '</think>'.length).trimStart();
  return { text, reasoning, reasoningKind: reasoning ? 'full' : 'none' };
}
