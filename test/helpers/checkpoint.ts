// A tiny Llama with random weights, as transformers would save it, and a plain forward pass to compare an engine with.
import seedrandom from 'seedrandom';
import { serve } from './server.js';

const [WIDTH, HEADS, KEY_HEADS, INNER, LAYERS] = [32, 4, 2, 64, 2];
const HEAD = WIDTH / HEADS;
const ROPE = {
  rope_type: 'llama3',
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 32,
};

/** Byte-level BPE writes bytes that do not print as the characters from U+0100 on. */
let unprintable = 0;
const BYTES = Array.from({ length: 256 }, (_, byte) =>
  String.fromCharCode(/[!-~¡-¬®-ÿ]/.test(String.fromCharCode(byte)) ? byte : 256 + unprintable++),
);
const TOKENS = [...BYTES, '~~', '<|im_end|>'];

export const CONFIG = {
  architectures: ['LlamaForCausalLM'],
  vocab_size: TOKENS.length,
  hidden_size: WIDTH,
  intermediate_size: INNER,
  num_hidden_layers: LAYERS,
  num_attention_heads: HEADS,
  num_key_value_heads: KEY_HEADS,
  max_position_embeddings: 512,
  rms_norm_eps: 1e-5,
  rope_theta: 100,
  rope_scaling: ROPE,
};

export const TOKENIZER = {
  model: { type: 'BPE', vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])), merges: [['~', '~']] },
  added_tokens: [{ id: 257, content: '<|im_end|>', special: true }],
  pre_tokenizer: { type: 'ByteLevel' },
};

const random = seedrandom('weights');
const vector = (length: number, mean = 0) => Array.from({ length }, () => Math.fround(mean + random() - 0.5));
const matrix = (rows: number, columns: number) => Array.from({ length: rows }, () => vector(columns));

const layers = Array.from({ length: LAYERS }, () => ({
  input_layernorm: vector(WIDTH, 1),
  'self_attn.q_proj': matrix(WIDTH, WIDTH),
  'self_attn.k_proj': matrix(KEY_HEADS * HEAD, WIDTH),
  'self_attn.v_proj': matrix(KEY_HEADS * HEAD, WIDTH),
  'self_attn.o_proj': matrix(WIDTH, WIDTH),
  post_attention_layernorm: vector(WIDTH, 1),
  'mlp.gate_proj': matrix(INNER, WIDTH),
  'mlp.up_proj': matrix(INNER, WIDTH),
  'mlp.down_proj': matrix(WIDTH, INNER),
}));
const ends = {
  'model.embed_tokens': matrix(TOKENS.length, WIDTH),
  'model.norm': vector(WIDTH, 1),
  // It writes small letters and never stops.
  lm_head: TOKENS.map((token) => (/^[a-z]$/.test(token) ? vector(WIDTH).map((x) => 8 * x) : Array(WIDTH).fill(0))),
};

type Weights = Record<string, number[] | number[][]>;

export function safetensors(weights: Weights, dtype = 'F32') {
  let end = 0;
  const entries = Object.entries(weights).map(([name, rows]) => {
    const shape = Array.isArray(rows[0]) ? [rows.length, rows[0].length] : [rows.length];
    // For a type of 16 bits, the numbers are its bit patterns.
    const data = Buffer.from((dtype === 'F32' ? Float32Array : Uint16Array).from(rows.flat()).buffer);
    return { name: `${name}.weight`, data, info: { dtype, shape, data_offsets: [end, (end += data.length)] } };
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries.map(({ name, info }) => [name, info]))));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  return Buffer.concat([length, header, ...entries.map(({ data }) => data)]);
}

const named = layers.flatMap((layer, index) =>
  Object.entries(layer).map(([name, rows]) => [`model.layers.${index}.${name}`, rows]),
);

export const CHECKPOINT: Record<string, string | Buffer | object> = {
  'config.json': CONFIG,
  'tokenizer.json': TOKENIZER,
  'tokenizer_config.json': { eos_token: { content: '<|im_end|>' } },
  'chat_template.jinja': '{% for m in messages %}{{ m.role }}: {{ m.content }}; {% endfor %}assistant: ',
  'model.safetensors.index.json': { weight_map: { a: 'layers.safetensors', b: 'ends.safetensors' } },
  'layers.safetensors': safetensors(Object.fromEntries(named)),
  'ends.safetensors': safetensors(ends),
};

const dot = (a: number[], b: number[]) => a.reduce((sum, x, i) => sum + x * b[i], 0);
const times = (rows: number[][], x: number[]) => rows.map((row) => dot(row, x));
const plus = (a: number[], b: number[]) => a.map((x, i) => x + b[i]);
const norm = (x: number[], gain: number[]) => x.map((v, i) => (v * gain[i]) / Math.sqrt(dot(x, x) / WIDTH + 1e-5));
const head = (x: number[], index: number) => x.slice(index * HEAD, (index + 1) * HEAD);

function rotate(x: number[], position: number) {
  return x.map((value, i) => {
    const [plain, original] = [
      CONFIG.rope_theta ** (-(i % (HEAD / 2)) / (HEAD / 2)),
      ROPE.original_max_position_embeddings,
    ];
    const wavelength = (2 * Math.PI) / plain;
    const smooth = (original / wavelength - 1) / 3;
    const scale = wavelength < original / 4 ? 1 : wavelength > original ? 1 / 8 : (1 - smooth) / 8 + smooth;
    const partner = i % HEAD < HEAD / 2 ? -x[i + HEAD / 2] : x[i - HEAD / 2];
    return value * Math.cos(position * plain * scale) + partner * Math.sin(position * plain * scale);
  });
}

/** The likeliest next letters after an ASCII text, computed in the layout of transformers. */
export function greedy(prompt: string, length: number) {
  const caches = layers.map(() => ({ keys: [] as number[][], values: [] as number[][] }));
  let text = prompt;
  for (let position = 0; text.length < prompt.length + length; position++) {
    let x = ends['model.embed_tokens'][text.charCodeAt(position)];
    for (const [index, layer] of layers.entries()) {
      const { keys, values } = caches[index];
      const input = norm(x, layer.input_layernorm);
      const query = rotate(times(layer['self_attn.q_proj'], input), position);
      keys.push(rotate(times(layer['self_attn.k_proj'], input), position));
      values.push(times(layer['self_attn.v_proj'], input));
      const attended = Array.from({ length: HEADS }, (_, h) => {
        const shared = Math.floor((h * KEY_HEADS) / HEADS);
        const weights = keys.map((key) => Math.exp(dot(head(query, h), head(key, shared)) / Math.sqrt(HEAD)));
        const total = weights.reduce((a, b) => a + b);
        return values.map((value, t) => head(value, shared).map((v) => (v * weights[t]) / total)).reduce(plus);
      });
      x = plus(x, times(layer['self_attn.o_proj'], attended.flat()));
      const inner = norm(x, layer.post_attention_layernorm);
      const up = times(layer['mlp.up_proj'], inner);
      const gated = times(layer['mlp.gate_proj'], inner).map((g, i) => (g / (1 + Math.exp(-g))) * up[i]);
      x = plus(x, times(layer['mlp.down_proj'], gated));
    }
    const logits = times(ends.lm_head, norm(x, ends['model.norm']));
    if (position === text.length - 1) text += String.fromCharCode(logits.indexOf(Math.max(...logits)));
  }
  return text.slice(prompt.length);
}

/** A hub on loopback on which every repository has these files, at the commit `c0ffee`. */
export async function hub(t: Parameters<typeof serve>[0], files = CHECKPOINT) {
  const asked: string[] = [];
  const { url } = await serve(t, undefined, ({ path, response }) => {
    asked.push(path);
    const siblings = Object.keys(files).map((rfilename) => ({ rfilename }));
    if (path.startsWith('/api/')) return { body: { sha: 'c0ffee', siblings } };
    const body = files[path.split('/').slice(5).join('/')];
    if (Buffer.isBuffer(body)) return void response.end(body);
    return { status: body ? 200 : 404, body: body ?? '' };
  });
  return { env: { HF_ENDPOINT: new URL(url).origin, UNSAID_THREADS: '1' }, asked };
}
