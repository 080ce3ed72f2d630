// A server that ignores a prefix still answers 200, so each endpoint must show once that it goes on from one.
import { InputError, show } from '../../errors.js';
import type { Journal } from '../../journal/journal.js';
import type { Prefix, Reply } from '../../records/types.js';
import type { Call, Model } from '../model.js';
import { type Form, prefillOf } from '../prefix.js';
import { type Request, requestFor } from '../request.js';
import type { Outcome } from './faults.js';

const QUESTION = 'What is the capital of France? Answer in one sentence.';
/** A new turn would answer the question; only a continuation goes on with the letters. */
const OPENING = 'Before I answer that, I will first recite the whole alphabet in order: a, b, c, d, e, f, g';
const GOES_ON = /^\W*h\b/;
/** Too few for a new turn to copy the opening and pass for an echo. */
const TOKENS = 12;
/** For models that think before they go on. */
const THINKING_TOKENS = 2048;

const PREFIXES: Record<Form, Prefix> = {
  text: { channel: 'text', text: OPENING },
  reasoning: { channel: 'reasoning', text: OPENING },
  closed: { channel: 'reasoning', text: 'The user asks for a capital city, and I know which it is.', close: OPENING },
};

const WHERE: Record<Form, string> = {
  text: 'a prefix',
  reasoning: 'a prefix inside its reasoning',
  closed: 'a prefix that follows a given reasoning',
};

/** A check has passed, perhaps at one of a router's hosts, or could not be made. */
export type Finding = { host?: string } | { failed: Outcome };

class Unanswered extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.reply.error);
  }
}

function refusal({ label, provider }: Model, form: Form, evidence: string): InputError {
  const instead = form === 'text' ? '' : ', or a prefix in the text';
  const template = provider.cutsPrompts
    ? '. Ollama does so only with a TEMPLATE that leaves the last turn open, such as one that uses .Response'
    : '';
  return new InputError(
    `model ${label} does not continue ${WHERE[form]}: ${evidence}. Use a provider that does, such as vllm, sglang, ` +
      `llamacpp or deepseek${instead}${template}`,
  );
}

/** Whether words begin as a turn does, with a space, or in the middle of a sentence. */
const openingOf = (words: string): string =>
  /^\s/.test(words) ? 'space' : /^[a-z,;.]/.test(words) ? 'middle' : 'turn';

export class Continuation {
  private readonly findings = new Map<Form, Promise<Finding>>();

  constructor(
    private readonly model: Model,
    private readonly journal: Journal,
    private readonly send: (request: Request, halt: AbortSignal) => Promise<Outcome>,
  ) {}

  /** Throws an `InputError` where the endpoint does not continue. Only a pass is remembered between runs. */
  check(form: Form, halt: AbortSignal): Promise<Finding> {
    let finding = this.findings.get(form);
    if (!finding) {
      finding = this.find(form, halt).catch((error) => {
        if (!(error instanceof InputError)) this.findings.delete(form);
        if (error instanceof Unanswered) return { failed: error.outcome };
        throw error;
      });
      this.findings.set(form, finding);
    }
    return finding;
  }

  private request(prefix: Prefix | undefined, maxTokens: number = TOKENS, id: string = 'prefix check'): Request {
    const { model } = this;
    const greedy = 'temperature' in requestFor({ id, model, messages: [] }).body ? { temperature: 0 } : {};
    const call: Call = { id, model: { ...model, ...greedy }, messages: [{ role: 'user', content: QUESTION }] };
    return requestFor({ ...call, prefix, maxTokens });
  }

  private async find(form: Form, halt: AbortSignal): Promise<Finding> {
    const { model, journal } = this;
    if (!prefillOf(model, form)) throw refusal(model, form, 'its provider has no way to ask for that');
    if (model.skipChecks?.includes('prefix')) return {};
    const { key } = this.request(PREFIXES[form], TOKENS, 'prefix check passed');
    const noted = journal.get(key)?.note;
    if (noted) return noted;

    const ask = async (prefix?: Prefix, maxTokens?: number): Promise<Reply> => {
      const asked = this.request(prefix, maxTokens);
      // A reply without the prefix is read as if it had it, or the two could differ by their reading alone.
      const request = { ...asked, call: { ...asked.call, prefix: prefix ?? PREFIXES[form] } };
      const outcome = await this.send(request, halt);
      const { reply, fault } = outcome;
      if (fault === 'rejected') throw refusal(model, form, `it answered ${reply.error?.replace(/\.$/, '')}`);
      if (reply.status === 'error') throw new Unanswered(outcome);
      journal.put(request.key, { id: request.call.id, reply: { ...reply, key: request.key } });
      return reply;
    };
    const wordsOf = ({ text, reasoning }: Reply): string =>
      (form === 'reasoning' ? reasoning || text : text || reasoning) ?? '';

    let reply = await ask(PREFIXES[form]);
    if (reply.status === 'truncated' && !wordsOf(reply).trim()) reply = await ask(PREFIXES[form], THINKING_TOKENS);
    const words = wordsOf(reply);
    // A model that loses its place in the alphabet still shows a continuation by how its words begin.
    const goesOn =
      GOES_ON.test(words) ||
      (!/^[^.]*(Paris|France)/.test(words) &&
        openingOf(words) !== 'turn' &&
        openingOf(words) !== openingOf(wordsOf(await ask())));
    if (!goesOn) throw refusal(model, form, `made to start with "… e, f, g", it wrote ${show(words)}`);

    // Many templates strip a closed block from the prompt. Equal counts show that, unless all counts are equal.
    const input = reply.usage?.input;
    if (form === 'closed' && input && input === (await ask(PREFIXES.text)).usage?.input) {
      if (input !== (await ask()).usage?.input) throw refusal(model, form, 'its chat template drops the reasoning');
    }
    const finding = { host: reply.host };
    journal.put(key, { note: finding });
    return finding;
  }
}
