// Says what a server nearby is doing before its first token: on a CPU, reading a long request takes minutes.
import { formatCount } from '../core/format';
import type { ModelRequest } from '../core/model';

const CHARACTERS_PER_TOKEN = 3.6;
const FEWEST_TOKENS = 200;

/** Give the returned function each request in turn. The server is taken to have cached the one before. */
export function describeReading(): (request: ModelRequest) => string | undefined {
  let cached: string[] = [];
  return ({ system, tools, messages }) => {
    const parts = [system, JSON.stringify(tools), ...messages.map(({ text }) => text)];
    const firstNew = parts.findIndex((part, at) => part !== cached[at]);
    cached = parts;
    const tokens = firstNew < 0 ? 0 : parts.slice(firstNew).join('').length / CHARACTERS_PER_TOKEN;
    if (tokens < FEWEST_TOKENS) return undefined;
    return `The server is reading the request, about ${formatCount(Math.round(tokens / 100) * 100)} new tokens`;
  };
}
