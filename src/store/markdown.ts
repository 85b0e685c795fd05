// Reads Markdown for the page without ever holding it: short text at once, and long text in a disposable worker.
import type { Token } from 'marked';
import { DisposableWorker } from '../runtimes/disposable';
import { lexMarkdown } from '../runtimes/markdown/lex';
import type { lexer } from '../runtimes/markdown/worker';

const LONGEST_READ_AT_ONCE = 2000;
const LONGEST_READ = 200_000;
const MOST_REMEMBERED = 100;
const DEADLINE = { ms: 3000, message: 'The Markdown took too long to read.' };

/** `blocks` is null for text that is shown as it is. */
export type Lexed = { text: string; blocks: Token[] | null };

const worker = new DisposableWorker<typeof lexer>(
  () => new Worker(new URL('../runtimes/markdown/worker.ts', import.meta.url), { type: 'module' }),
);

/** The latest first. None is the start of a later one, so a streaming reply takes one place. */
let remembered: Lexed[] = [];

/** As much of the start of `text` as is known without waiting. `lexApart` reads the rest. */
export function lexedStart(text: string): Lexed {
  if (text.length <= LONGEST_READ_AT_ONCE) return { text, blocks: lexMarkdown(text) };
  if (text.length > LONGEST_READ) return { text, blocks: null };
  const known = remembered.find((one) => text.startsWith(one.text));
  if (known) return known.blocks ? known : { text, blocks: null };
  return lexedStart(text.slice(0, text.lastIndexOf('\n', LONGEST_READ_AT_ONCE - 1) + 1));
}

/** Once it resolves, `lexedStart` knows all of `text`. It never fails. */
export async function lexApart(text: string): Promise<void> {
  const blocks = await worker.run((api) => api.lexMarkdown(text), { deadline: DEADLINE }).catch(() => null);
  const others = remembered.filter((one) => !text.startsWith(one.text));
  remembered = [{ text, blocks }, ...others.slice(0, MOST_REMEMBERED)];
}
