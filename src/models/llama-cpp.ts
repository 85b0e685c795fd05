// Finds llama.cpp on its default ports. Other programs use them too, so a server counts only if it says what it is.
import { LLAMA_CPP_ADDRESSES, type Server } from './server';

const PATIENCE_MS = 2000;

/** One that is not among the `known` servers. */
export async function findLlamaCpp(known: readonly Server[]): Promise<Server | undefined> {
  const isKnown = (url: string) => known.some((server) => server.url.replace('127.0.0.1', 'localhost') === url);
  const addresses = LLAMA_CPP_ADDRESSES.filter((url) => !isKnown(url));
  const answers = await Promise.all(addresses.map(isLlamaCpp));
  const url = addresses[answers.indexOf(true)];
  if (!url) return undefined;
  const { host, port } = new URL(url);
  const isNameTaken = known.some(({ name }) => name === 'llama.cpp');
  return { id: `llama.cpp-${port}`, name: isNameTaken ? `llama.cpp at ${host}` : 'llama.cpp', protocol: 'openai', url };
}

async function isLlamaCpp(url: string): Promise<boolean> {
  try {
    const response = await fetch(`${url}/models`, { redirect: 'error', signal: AbortSignal.timeout(PATIENCE_MS) });
    const { data }: { data: { owned_by?: string }[] } = await response.json();
    return data.some((model) => model.owned_by === 'llamacpp');
  } catch {
    return false;
  }
}
