import { Template } from '@huggingface/jinja';

/** An assistant's turn as vLLM takes and gives it. */
export interface ChatMessage {
  role: string;
  content: string | null;
  reasoning_content?: string;
  tool_calls?: { function: { arguments: string } }[];
}

export interface Chat {
  messages: ChatMessage[];
  /** The last message is the start of the reply, which goes on in its text or, if that is named, in its reasoning. */
  continue_final_message?: boolean | 'reasoning_content';
  chat_template_kwargs?: Record<string, unknown>;
}

interface Markers {
  /** What in a template shows that the model thinks between these markers. */
  sign: string;
  open: string;
  close: string;
  /** What stands between a marker and the words. */
  gap: string;
}

const THINK: Markers = { sign: '</think>', open: '<think>', close: '</think>', gap: '\n' };
const MARKERS: Markers[] = [
  THINK,
  { sign: '[/THINK]', open: '[THINK]', close: '[/THINK]', gap: '' },
  { sign: '</seed:think>', open: '<seed:think>', close: '</seed:think>', gap: '' },
  { sign: '<channel|>', open: '<|channel>thought', close: '<channel|>', gap: '\n' },
  {
    sign: '<|channel|>',
    open: '<|channel|>analysis<|message|>',
    close: '<|end|><|start|>assistant<|channel|>final<|message|>',
    gap: '',
  },
];

export interface Prompt {
  text: string;
  /** The assistant's message in what the model wrote after the prompt. */
  read(output: string): ChatMessage;
}

/** Templates are written for transformers, where content is never null and a tool's arguments are an object. */
function forTemplate({ content, tool_calls: calls, ...rest }: ChatMessage): { role: string; content: string } {
  const parsed = calls?.map((call) => ({
    ...call,
    function: { ...call.function, arguments: JSON.parse(call.function.arguments) },
  }));
  return { ...rest, content: content ?? '', ...(parsed && { tool_calls: parsed }) };
}

/** A model's own chat template. */
export class ChatFormat {
  private readonly template: Template;
  private readonly markers?: Markers;

  constructor(
    source: string,
    private readonly tokens: { bos_token: string; eos_token: string },
  ) {
    this.template = new Template(source);
    this.markers = MARKERS.find(({ sign, open }) => source.includes(sign) || source.includes(open));
  }

  prompt({ messages, continue_final_message: continues, chat_template_kwargs: variables }: Chat): Prompt {
    const { open, close, gap } = this.markers ?? THINK;
    let text = this.render(continues ? messages.slice(0, -1) : messages, variables);
    // Some templates open the thinking block themselves.
    const opened = text.trimEnd().endsWith(open);
    if (!continues) return { text, read: (output) => this.split(output, opened) };

    // The start of the reply is appended, not rendered: templates trim it, end it, or drop its reasoning.
    const { content, reasoning_content: reasoning = '' } = messages.at(-1) as ChatMessage & { content: string };
    const inside = continues === 'reasoning_content';
    const closed = text.trimEnd().endsWith(close);
    if (closed && (inside || reasoning)) text = text.slice(0, text.lastIndexOf(open));
    if (inside || reasoning || (this.markers && !closed)) {
      text += (opened ? '' : open + gap) + reasoning + (inside ? '' : gap + close + gap + gap);
    }
    // The client removes an echoed prefix. Always echoing keeps it from removing words that the model wrote again.
    const read = (output: string): ChatMessage =>
      inside
        ? this.split(reasoning + output, true)
        : { role: 'assistant', content: content + output, reasoning_content: reasoning };
    return { text: text + content, read };
  }

  private render(messages: ChatMessage[], variables: object = {}): string {
    const turns = messages.map(forTemplate);
    const text = this.template.render({ ...this.tokens, ...variables, messages: turns, add_generation_prompt: true });
    // A template passes over a role that it does not know, and the hint may be in that turn.
    for (const { role, content } of turns) {
      const words = content.trim();
      if (role === 'assistant' || text.includes(words) || text.includes(JSON.stringify(words).slice(1, -1))) continue;
      throw new Error(`it leaves out or alters the ${role} turn`);
    }
    return text;
  }

  private split(output: string, thinking: boolean): ChatMessage {
    const { open, close } = this.markers ?? THINK;
    const opens = output.trimStart().startsWith(open);
    if (!thinking && !opens) return { role: 'assistant', content: output };
    const [reasoning = '', ...after] = (opens ? output.trimStart().slice(open.length).trimStart() : output).split(
      close,
    );
    return { role: 'assistant', content: after.join(close).trimStart(), reasoning_content: reasoning.trimEnd() };
  }
}
