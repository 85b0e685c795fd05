// A file, or a run of its lines, as a model that works directly is shown it and writes it back.
import { languageOf } from '../language';
import type { Path } from '../path';

/** Lines count from 1 and include `to`. */
export type LineRange = { from: number; to: number };

/** `text` has LF endings, and ends with one unless it is empty. Without `range` it is the whole file. */
export type Excerpt = { path: Path; text: string; range?: LineRange; readOnly?: boolean };

export const NOTHING_FOUND = 'No file seems to bear on this request.';

export const NO_LOOSE_ENDS = 'No new errors or loose ends were found.';

const HEAD = /^(.+?)(?: \(lines (\d+)-(\d+)\))?( \(read only\))?$/;

/** The lines of a text that has LF endings, without those endings. */
export const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

export const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

export function printExcerpt({ path, text, range, readOnly }: Excerpt): string {
  const longestRun = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const head = [path, range && `(lines ${range.from}-${range.to})`, readOnly && '(read only)'];
  const language = languageOf(path).replace('plaintext', '');
  return `${head.filter(Boolean).join(' ')}\n${fence}${language}\n${text}${fence}`;
}

/** Reads back what `printExcerpt` wrote, from among other text. An excerpt that was cut short is left out. */
export function excerptsIn(printed: string): Excerpt[] {
  const lines = printed.split('\n');
  const excerpts: Excerpt[] = [];
  for (let at = 1; at < lines.length; at++) {
    const fence = /^`{3,}/.exec(lines[at] ?? '')?.[0];
    if (!fence) continue;
    const end = lines.indexOf(fence, at + 1);
    if (end < 0) break;
    const [, path = '', from, to, readOnly] = HEAD.exec(lines[at - 1] ?? '') ?? [];
    excerpts.push({
      path: path as Path,
      text: textOf(lines.slice(at + 1, end)),
      range: from ? { from: Number(from), to: Number(to) } : undefined,
      readOnly: readOnly ? true : undefined,
    });
    at = end;
  }
  return excerpts;
}
