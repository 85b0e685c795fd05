// The programs on which the debuggers are compared with running plainly, with Node's inspector and with pdb.
import fs from 'node:fs';

/** Those whose name starts with "odd" pack many statements on a line, so only their output is compared. */
export function debugPrograms(language) {
  const text = fs.readFileSync(new URL(`../../e2e/fixtures/debug/${language}.txt`, import.meta.url), 'utf8');
  return text
    .split(/^=== /m)
    .slice(1)
    .map((part) => {
      const [name, ...lines] = part.trimEnd().split('\n');
      const linesLike = (pattern) => lines.flatMap((line, at) => (pattern.test(line) ? [at + 1] : []));
      return { name, linesLike, source: lines.join('\n'), plain: !name.startsWith('odd') };
    });
}
