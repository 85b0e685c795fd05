// Reads from a GGUF file's header what kind of model it holds.
import type { Listed } from '../server';

/** The vocabulary is in the header, and the largest take about 15 MB. */
const LONGEST_HEADER = 48 * 1024 * 1024;
const STRING = 8;
const ARRAY = 9;
const UINT32 = 4;
/** In bytes, by the number of the type. */
const SIZES = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];

export class NotAModel extends Error {}

export async function checkMagic(name: string, file: Blob): Promise<void> {
  if ((await file.slice(0, 4).text()) === 'GGUF') return;
  throw new NotAModel(`${name} is not a GGUF model. Choose a file that ends in .gguf and was made for llama.cpp.`);
}

export async function describeModel(name: string, file: Blob): Promise<Listed> {
  await checkMagic(name, file);
  const header = await file.slice(0, LONGEST_HEADER).arrayBuffer();
  let facts: Map<string, unknown>;
  try {
    facts = readFacts(header);
  } catch {
    throw new NotAModel(`${name} is damaged or incomplete. Download it again.`);
  }
  const architecture = facts.get('general.architecture');
  if (facts.has('split.count') && facts.get('split.count') !== 1) {
    throw new NotAModel(`${name} is one part of a split model. Choose a model that is a single file.`);
  }
  if (!facts.has('tokenizer.ggml.model') || facts.get(`${architecture}.attention.causal`) === 0) {
    throw new NotAModel(
      `${name} is not a model that can chat (its kind is ${architecture}). Choose an instruction model.`,
    );
  }
  const template = String(facts.get('tokenizer.chat_template'));
  return {
    name,
    bytes: file.size,
    largestWindow: Number(facts.get(`${architecture}.context_length`)) || undefined,
    // A template that does not write out `tool_calls` would drop the model's own calls from the history.
    tools: /\btools\b/.test(template) && /\btool_calls\b/.test(template),
  };
}

/** Strings and small whole numbers; other values are passed over. Throws if the header ends too soon. */
function readFacts(header: ArrayBuffer): Map<string, unknown> {
  const view = new DataView(header);
  let at = 16;
  const pass = (bytes: number) => {
    at += bytes;
    if (at > header.byteLength) throw new RangeError('The header ends too soon.');
    return at - bytes;
  };
  const readType = () => view.getUint32(pass(4), true);
  const readCount = () => Number(view.getBigUint64(pass(8), true));
  const readString = () => {
    const length = readCount();
    return new TextDecoder().decode(new Uint8Array(header, pass(length), length));
  };
  const readValue = (type: number): unknown => {
    if (type === STRING) return readString();
    if (type === UINT32) return readType();
    if (SIZES[type] === 1) return view.getUint8(pass(1));
    if (SIZES[type] === 2) return view.getUint16(pass(2), true);
    const [itemType, count] = type === ARRAY ? [readType(), readCount()] : [type, 1];
    if (itemType === STRING) for (let left = count; left > 0; left--) pass(readCount());
    else pass(count * (SIZES[itemType] || Number.POSITIVE_INFINITY));
    return undefined;
  };
  const facts = new Map<string, unknown>();
  for (let left = readCount(); left > 0; left--) facts.set(readString(), readValue(readType()));
  return facts;
}
