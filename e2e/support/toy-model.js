// Writes a real GGUF model, of about 260 kB, that answers every request with the same text.
//
// It is a Llama with one layer whose attention and MLP weights are zero, so each token depends on the last alone.
// Each piece of the text is a token. Ordinary tokens embed to axis 0 and piece i to axis i + 1, and the output matrix
// leads from each axis to the next piece, and from the last to the end of the turn.
import fs from 'node:fs';

/** At this width, the largest window that Settings take needs more than the 4 GB of the built-in engine. */
const WIDTH = 128;
const ALIGNMENT = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [NORMAL, CONTROL] = [1, 3];

const turn = (role, content) => `<|im_start|>${role}\n${content}<|im_end|>\n`;

const PLAIN = `{% for m in messages %}${turn('{{ m.role }}', '{{ m.content }}')}{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}`;

const WITH_TOOLS = `{% if tools %}${turn('system', '{% for t in tools %}{{ t | tojson }}{% endfor %}')}{% endif %}${PLAIN.replace(
  '{{ m.content }}',
  '{{ m.content or "" }}{% for c in m.tool_calls or [] %}<tool_call>\n{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}\n</tool_call>{% endfor %}',
)}`;

/** The same in Go's template language, for Ollama. */
export const OLLAMA_TEMPLATE = `{{ if .Tools }}${turn('system', '{{ range .Tools }}{{ . }}{{ end }}')}{{ end }}{{ range .Messages }}${turn(
  '{{ .Role }}',
  '{{ .Content }}{{ if .ToolCalls }}<tool_call>\n{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}\n{{ end }}</tool_call>{{ end }}',
)}{{ end }}<|im_start|>assistant\n`;

/** Byte-level BPE spells each byte as one printable character. */
const LETTERS = (() => {
  let spare = 256;
  const printable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(printable(byte) ? byte : spare++));
})();

const spell = (text) => [...Buffer.from(text)].map((byte) => LETTERS[byte]).join('');

const bytes = (Type, ...values) => Buffer.from(Type.from(values).buffer);
const count = (value) => bytes(BigUint64Array, BigInt(value));
const WRITE = {
  [UINT32]: (value) => bytes(Uint32Array, value),
  [INT32]: (value) => bytes(Int32Array, value),
  [FLOAT32]: (value) => bytes(Float32Array, value),
  [BOOL]: (value) => bytes(Uint8Array, value),
  [STRING]: (value) => Buffer.concat([count(Buffer.byteLength(value)), Buffer.from(value)]),
};

function fact([key, [type, value]]) {
  const typed = Array.isArray(value)
    ? [WRITE[UINT32](ARRAY), WRITE[UINT32](type), count(value.length), ...value.map(WRITE[type])]
    : [WRITE[UINT32](type), WRITE[type](value)];
  return Buffer.concat([WRITE[STRING](key), ...typed]);
}

function gguf(facts, tensors) {
  let offset = 0;
  const index = Object.entries(tensors).flatMap(([name, data]) => {
    const shape = data.length > WIDTH ? [WIDTH, data.length / WIDTH] : [WIDTH];
    const entry = [
      WRITE[STRING](name),
      WRITE[UINT32](shape.length),
      ...shape.map(count),
      WRITE[UINT32](0),
      count(offset),
    ];
    offset += data.byteLength;
    return entry;
  });
  const counts = [tensors, facts].map((all) => count(Object.keys(all).length));
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    WRITE[UINT32](3),
    ...counts,
    ...Object.entries(facts).map(fact),
    ...index,
  ]);
  const padding = Buffer.alloc((ALIGNMENT - (header.length % ALIGNMENT)) % ALIGNMENT);
  return Buffer.concat([header, padding, ...Object.values(tensors).map(({ buffer }) => Buffer.from(buffer))]);
}

/** `pieces` make up the answer; they must differ from each other. With `tools`, its template takes tools. */
export function toyModel(pieces, { tools = true, window = 32_768 } = {}) {
  // A vocabulary needs one merge, so two bytes that no prompt holds get one.
  const ordinary = [...LETTERS, LETTERS[1] + LETTERS[2], '<|im_start|>', '<|im_end|>'];
  const tokens = [...ordinary, ...pieces.map(spell)];
  const end = ordinary.length - 1;
  const embedding = new Float32Array(tokens.length * WIDTH);
  const output = new Float32Array(tokens.length * WIDTH);
  for (const id of tokens.keys()) embedding[id * WIDTH + Math.max(0, id - end)] = 1;
  for (let axis = 0; axis <= pieces.length; axis++)
    output[(axis < pieces.length ? end + 1 + axis : end) * WIDTH + axis] = 10;

  const ones = () => new Float32Array(WIDTH).fill(1);
  const silent = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return gguf(
    {
      'general.architecture': [STRING, 'llama'],
      'general.file_type': [UINT32, 0],
      'llama.block_count': [UINT32, 1],
      'llama.context_length': [UINT32, window],
      'llama.embedding_length': [UINT32, WIDTH],
      'llama.feed_forward_length': [UINT32, WIDTH],
      'llama.attention.head_count': [UINT32, 1],
      'llama.attention.head_count_kv': [UINT32, 1],
      'llama.attention.layer_norm_rms_epsilon': [FLOAT32, 1e-5],
      'tokenizer.ggml.model': [STRING, 'gpt2'],
      'tokenizer.ggml.pre': [STRING, 'gpt-2'],
      'tokenizer.ggml.tokens': [STRING, tokens],
      'tokenizer.ggml.token_type': [INT32, tokens.map((token) => (token.startsWith('<|im_') ? CONTROL : NORMAL))],
      'tokenizer.ggml.merges': [STRING, [`${LETTERS[1]} ${LETTERS[2]}`]],
      'tokenizer.ggml.bos_token_id': [UINT32, end - 1],
      'tokenizer.ggml.eos_token_id': [UINT32, end],
      'tokenizer.ggml.add_bos_token': [BOOL, 0],
      'tokenizer.chat_template': [STRING, tools ? WITH_TOOLS : PLAIN],
    },
    {
      'token_embd.weight': embedding,
      'output.weight': output,
      'output_norm.weight': ones(),
      'blk.0.attn_norm.weight': ones(),
      'blk.0.ffn_norm.weight': ones(),
      ...Object.fromEntries(silent.map((name) => [`blk.0.${name}.weight`, new Float32Array(WIDTH * WIDTH)])),
    },
  );
}

/** Turns "beta" into "gamma" in notes.txt. */
export const SWAP = [
  'Swapping ',
  'the word.\n',
  '<tool_call>\n',
  '{"name": "edit_file", ',
  '"arguments": {"path": "notes.txt", ',
  '"old_content": "beta", ',
  '"new_content": "gamma"}}',
  '\n</tool_call>',
];

/** The same, in the format that models without tools are taught. */
export const TAUGHT_SWAP = [
  ...SWAP.slice(0, 3),
  '<function=edit_file>\n',
  '<parameter=path>\nnotes.txt\n</parameter>\n',
  '<parameter=old_content>\nbeta\n</parameter>\n',
  '<parameter=new_content>\ngamma\n</parameter>\n',
  '</function>\n</tool_call>',
];

export function writeToyModel(file, pieces = SWAP, options = {}) {
  fs.writeFileSync(file, toyModel(pieces, options));
  return file;
}
