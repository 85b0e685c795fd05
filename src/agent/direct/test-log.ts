// The few lines of a test run that say what failed. A small model reads slowly, and is misled by the rest.
const LONGEST_DIGEST = 600;
const LONGEST_LINE = 160;

const TELLING =
  /error|assert|expected|actual|received|!==?|^(not ok|✖|×|FAIL|●|E {2,}|[+-] |--- FAIL)|panicked|\bgot\b/i;
const NOISE =
  /^(at |[ℹ#] |npm |> |operator:|code:|failureType|name:|stack:|generatedMessage|diff:|✖ failing tests|error: \|-?$|\+ actual - expected)/;

export function digestOf(log: string): string {
  const lines = log.split('\n').map((line) =>
    line
      .trim()
      .replace(/ \(?[\d.]+ ?m?s\)?$/, '')
      .slice(0, LONGEST_LINE),
  );
  const telling = [...new Set(lines.filter((line) => TELLING.test(line) && !NOISE.test(line)))];
  const digest = (telling.length ? telling : lines.slice(-8)).join('\n');
  return digest.length > LONGEST_DIGEST ? digest.slice(0, digest.lastIndexOf('\n', LONGEST_DIGEST)) : digest;
}

/** The files and lines that a log names, for finding the code. */
export const placesOf = (log: string): string =>
  [...new Set(log.match(/[\p{L}\d_@./[\]-]{1,300}\.\w+(?::|", line )\d+/gu))]
    .filter((place) => !place.includes('node_modules/'))
    .slice(0, 20)
    .join('\n');
