import { Template } from '@huggingface/jinja';

/** An assistant's turn as vLLM takes and gives it. */
export interface ChatMessage {
  role: string;
  content: string | null;
  reasoning_content?: string;
}

export interface Chat {
  messages: ChatMessage[];
  /** The last message is the start of the reply. */
  continue_final_message?: boolean | string;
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
    const history = (continues ? messages.slice(0, -1) : messages).map((turn) => ({
      ...turn,
      content: turn.content ?? '',
    }));
    let text = this.template.render({ ...this.tokens, ...variables, messages: history, add_generation_prompt: true });
    // Some templates open the thinking block themselves.
    let thinking = text.trimEnd().endsWith(open);
    if (!continues) return { text, read: (output) => this.split(output, thinking) };

    // The start of the reply is appended, not rendered: templates trim it, end it, or drop its reasoning.
    const { content, reasoning_content: reasoning = '' } = messages.at(-1) as ChatMessage;
    const inside = continues === 'reasoning_content' || (reasoning !== '' && !content);
    const closed = text.trimEnd().endsWith(close);
    if (closed && (inside || reasoning)) text = text.slice(0, text.lastIndexOf(open));
    if (inside || reasoning || (this.markers && !closed)) {
      text += (thinking ? '' : open + gap) + reasoning + (inside ? '' : gap + close + gap + gap);
    }
    thinking = inside;
    return { text: text + (content ?? ''), read: (output) => this.split(output, thinking) };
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
