// Replaces a pattern's matches in a file, which keeps its encoding and each line's ending.
import { Failure, messageOf, toFailure } from '../../core/failure';
import type { Files } from '../../core/files';
import type { Path } from '../../core/path';
import { scanWorker } from '../../runtimes/search/scan';
import { bytesFor, textVersion } from '../workbench/version';

const DEADLINE = {
  ms: 10_000,
  message: 'The pattern ran for 10 s and was stopped. Avoid nested repeats such as (a+)+.',
};

const ESCAPED: Record<string, string> = { n: '\n', t: '\t', '\\': '\\' };

export const withEscapes = (typed: string): string =>
  typed.replace(/\\(.)/g, (whole, letter) => ESCAPED[letter] ?? whole);

/** `template` is as for `String.replace`. A file that is not text is left alone. */
export async function replaceIn(files: Files, path: Path, pattern: RegExp, template: string): Promise<void> {
  const base = await textVersion(await files.read(path), undefined, files.encodingOf?.(path));
  if (!base) return;
  const text = await scanWorker.run((scanner) => scanner.replace(base.text, pattern, template), { deadline: DEADLINE });
  if (text === base.text) return;
  try {
    await files.write(path, bytesFor({ base, text }));
  } catch (error) {
    throw new Failure(toFailure(error).type, `Nothing was replaced. ${path}: ${messageOf(error)}`);
  }
}
