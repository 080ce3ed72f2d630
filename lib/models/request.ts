import { digest } from '../digest.js';
import { type Call, DEFAULT_MAX_TOKENS, DEFAULT_TEMPERATURE, type Model } from './model.js';

/** A call as it goes over the wire. It is a pure function of the call, because the journal's key is its hash. */
export interface Request {
  call: Call;
  key: string;
  path: string;
  body: Record<string, unknown>;
  /** The most tokens that the reply can have. */
  maxTokens: number;
}

/** Whether a later turn is sent the reasoning of an earlier one. */
export function takesReasoning(_model: Model): boolean {
  return false;
}

export function requestFor(call: Call): Request {
  const { id, model, messages } = call;
  const maxTokens = call.maxTokens ?? model.maxTokens ?? DEFAULT_MAX_TOKENS;
  const body = {
    model: model.name,
    messages: messages.map(({ reasoning, ...message }) => message),
    temperature: model.temperature ?? DEFAULT_TEMPERATURE,
    max_tokens: maxTokens,
    ...model.provider.extra,
    ...model.extra,
  };
  return { call, key: digest(JSON.stringify([id, model.identity, body])), path: '/chat/completions', body, maxTokens };
}
