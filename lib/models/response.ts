import type { ChatCompletion } from 'openai/resources/chat/completions';
import type { Reply } from '../records/types.js';
import { readMessage } from './message.js';

export function failure(error: string): Reply {
  return { status: 'error', text: '', reasoning: null, reasoningKind: 'none', error };
}

/** The reply in the body of a 200. */
export function readResponse(body: unknown): Reply {
  const { choices, usage, model } = (body ?? {}) as Partial<ChatCompletion>;
  const choice = choices?.[0];
  if (!choice?.message) return failure('the server sent no choices');
  const channels = readMessage(choice.message);
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens;
  if (reasoning && !channels.reasoning) channels.reasoningKind = 'hidden';
  const refused = choice.message.refusal || choice.finish_reason === 'content_filter';
  return {
    status: refused ? 'refused' : choice.finish_reason === 'length' ? 'truncated' : 'ok',
    ...channels,
    served: model,
    usage: usage && { input: usage.prompt_tokens, output: usage.completion_tokens, reasoning },
  };
}
