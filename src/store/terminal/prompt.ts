// The line that the person is typing, and what each key does to it.

export type Prompt = {
  before: string;
  after: string;
  /** The lines before this one, each with its ending, of a command that is not whole yet. */
  earlier?: string;
  /** While going through the history: how far back, and what had been typed. */
  recall?: { back: number; typed: string };
};

export const EMPTY: Prompt = { before: '', after: '' };

const graphemes = (text: string) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
const lastCharacter = (text: string) => graphemes(text).at(-1) ?? '';
const firstCharacter = (text: string) => graphemes(text)[0] ?? '';
const lastWord = (text: string) => text.slice(text.trimEnd().search(/(?<!\S)\S*$/));
const firstWord = (text: string) => /^\s*\S*/.exec(text)?.[0] ?? '';

const without = (text: string, end: string) => text.slice(0, text.length - end.length);

type Edit = (prompt: Prompt, history: readonly string[]) => Partial<Prompt>;
type Span = (text: string) => string;

const whole: Span = (text) => text;
const left =
  (span: Span): Edit =>
  ({ before, after }) => ({ before: without(before, span(before)), after: span(before) + after });
const right =
  (span: Span): Edit =>
  ({ before, after }) => ({ before: before + span(after), after: after.slice(span(after).length) });
const eraseLeft =
  (span: Span): Edit =>
  ({ before }) => ({ before: without(before, span(before)) });
const eraseRight =
  (span: Span): Edit =>
  ({ after }) => ({ after: after.slice(span(after).length) });

const recall =
  (step: number): Edit =>
  ({ before, after, recall = { back: 0, typed: before + after } }, history) => {
    const back = recall.back + step;
    if (back < 0 || back > history.length) return {};
    return back
      ? { before: history.at(-back), after: '', recall: { ...recall, back } }
      : { before: recall.typed, after: '', recall: undefined };
  };

/** By what a terminal sends for the key. */
const KEYS: [string[], Edit][] = [
  [['\x1b[D', '\x02'], left(lastCharacter)],
  [['\x1b[C', '\x06'], right(firstCharacter)],
  [['\x1b[1;5D', '\x1b[1;3D', '\x1bb'], left(lastWord)],
  [['\x1b[1;5C', '\x1b[1;3C', '\x1bf'], right(firstWord)],
  [['\x1b[H', '\x01'], left(whole)],
  [['\x1b[F', '\x05'], right(whole)],
  [['\x7f'], eraseLeft(lastCharacter)],
  [['\x1b[3~', '\x04'], eraseRight(firstCharacter)],
  [['\x17', '\x1b\x7f', '\b'], eraseLeft(lastWord)],
  [['\x15'], eraseLeft(whole)],
  [['\x0b'], eraseRight(whole)],
  [['\x1b[A', '\x10'], recall(1)],
  [['\x1b[B', '\x0e'], recall(-1)],
  [['\x1b\r'], ({ before }) => ({ before: `${before}\n` })],
];

/** `input` is one key or a paste. A paste is only inserted, whatever line ends it holds. */
export function edit(prompt: Prompt, input: string, history: readonly string[]): Prompt {
  const known = KEYS.find(([keys]) => keys.includes(input))?.[1];
  if (known) return { ...prompt, ...known(prompt, history) };
  if (input.startsWith('\x1b')) return prompt;
  return { ...prompt, before: prompt.before + input.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '') };
}

const TOKEN = /(?<word>(?:\\.?|'[^']*'?|"(?:\\.?|[^"\\])*"?|[^\s|&;<>()=\\'"])+)|./gs;
const PART = /\\(?<escaped>.?)|'(?<single>[^']*)(?<closed>'?)|"(?<double>(?:\\.?|[^"\\])*)(?<ended>"?)/gs;

/** `word` is `typed` without its escapes and quotes. `quote` is the one that is still open at its end. */
type Word = { typed: string; word: string; quote?: string; isCommand: boolean };

/** The word that ends at the cursor, and whether a command's name belongs there. */
export function wordAt({ before }: Prompt): Word {
  const typed = [...before.matchAll(TOKEN)].at(-1)?.groups?.word ?? '';
  const isCommand = /(^|[|&;(\n])$/.test(without(before, typed).replace(/ +$/, ''));
  const word = typed.replace(
    PART,
    (_, escaped, single, _closed, double) => escaped ?? single ?? double.replace(/\\(["$`\\])/g, '$1'),
  );
  const { closed, ended } = [...typed.matchAll(PART)].at(-1)?.groups ?? {};
  return { typed, word, isCommand, quote: closed === '' ? "'" : ended === '' ? '"' : undefined };
}

function spelled(word: string, quote?: string): string {
  if (quote === "'") return `'${word.replaceAll("'", "'\\''")}`;
  if (quote === '"') return `"${word.replace(/["$`\\]/g, '\\$&')}`;
  return word.replace(/[\s"'`$\\|&;<>()[\]{}*?!#~=]/g, (one) => (one === '\n' ? "$'\\n'" : `\\${one}`));
}

/** Goes on as far as all of `candidates` agree. An open quote is closed when the word is whole. */
export function completed(prompt: Prompt, candidates: readonly string[]): Prompt {
  const [first] = candidates;
  if (first === undefined) return prompt;
  let shared = first;
  for (const other of candidates) while (!other.startsWith(shared)) shared = without(shared, lastCharacter(shared));
  const { typed, quote = '' } = wordAt(prompt);
  const isWhole = candidates.length === 1 && !first.endsWith('/');
  const isClosed = quote && prompt.after.startsWith(quote);
  const end = isWhole && !isClosed ? `${quote} ` : '';
  return { ...prompt, before: without(prompt.before, typed) + spelled(shared, quote) + end };
}
