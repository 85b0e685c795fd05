// What the model has seen of the files that a command, a script or a plugin uses. The file tools track that themselves.
import { type Bytes, bytesOf, hashOf, MB } from '../core/bytes';
import { type Change, type ChangeSet, isContent } from '../core/change';
import { diffLines } from '../core/diff';
import { Failure, toFailure } from '../core/failure';
import type { Files } from '../core/files';
import { nameOf, type Path } from '../core/path';
import { decode } from '../core/text/encoding';
import { splitLines, toLf } from '../core/text/lines';
import type { Sighting } from '../core/tool';
import { carryOver, GLANCE, knowsAll, requireWholeView } from '../tools/files/knowledge';
import type { ToolContext } from '../tools/tool';

const MOST_FOLLOWED = 200;
/** Fewer lines than this turn up in any test's report. */
const SHORTEST_EXCERPT = 3;
/** As `cat -n`, `nl` and `grep -n` put before a line. */
const NUMBER = /^(?:[^\s:]+[:-])??\s*\d+[\t:-]/;

/** What one call did through its files. Of the reads, only the first few keep their content. */
export type Use = { read: Map<Path, Bytes | Blob | null>; written: Set<Path> };

export function noting(files: Files): { files: Files; use: Use } {
  const use: Use = { read: new Map(), written: new Set() };
  let followed = 0;
  function noteRead<T extends Bytes | Blob>(path: Path, content: T): T {
    if (use.read.has(path)) return content;
    const size = content instanceof Blob ? content.size : content.length;
    const isFollowed = size <= MB && !/(^|\/)node_modules\//.test(path) && followed++ < MOST_FOLLOWED;
    use.read.set(path, isFollowed ? content : null);
    return content;
  }
  return {
    use,
    files: {
      ...files,
      read: async (path) => noteRead(path, await files.read(path)),
      open: async (path) => noteRead(path, await files.open(path)),
      write(path, bytes) {
        use.written.add(path);
        return files.write(path, bytes);
      },
      move(from, to) {
        use.written.add(to);
        return files.move(from, to);
      },
    },
  };
}

/**
 * Records the lines of the files that were read which stand in `result`, as the model gets it. A file that `input`
 * names may have been shown in another shape, or copied for later, so its version is recorded at least.
 */
export async function recordShown(use: Use, input: object, result: string, context: ToolContext): Promise<void> {
  if (!use.read.size) return;
  const lines = toLf(result).split('\n');
  const unnumbered = lines.map((line) => line.replace(NUMBER, ''));
  const shown = new Set([...lines, ...unnumbered]);
  const dictated = dictatedIn(input);
  for (const [path, content] of use.read) {
    const bytes = content instanceof Blob ? await bytesOf(content).catch(() => null) : content;
    if (!bytes) continue;
    const own = linesOf(bytes);
    const runs = runsOf(own, (line) => shown.has(line)).map((run) => ({ ...run, total: own.length }));
    const isUnread = context.sightings(path).every(({ isGlance }) => isGlance);
    const isGlanced = isUnread && !use.written.has(path) && dictated.includes(nameOf(path));
    if (!runs.length && !isGlanced) continue;
    const hash = await hashOf(bytes);
    for (const run of runs.length ? runs : [GLANCE]) context.saw({ path, hash, ...run });
  }
}

const dictatedIn = (input: object) =>
  Object.values(input)
    .filter((value) => typeof value === 'string')
    .join('\n');

/** Fails if one of `changes` would drop lines that the model has not seen. Otherwise it records what is now known. */
export async function checkRewrites(changes: ChangeSet, use: Use, input: object, context: ToolContext): Promise<void> {
  const dictated = dictatedIn(input);
  try {
    for (const change of changes) await checkRewrite(change, use, dictated, context);
  } catch (error) {
    const { type, message } = toFailure(error);
    throw new Failure(type, `${message} All the changes of this call were discarded.`);
  }
}

/**
 * Holds a command to the rule of write_file: text that the model spelled out, in `dictated`, replaces only a version
 * that it has seen whole. Other output that took no notice of the file must not replace someone else's save.
 */
async function checkRewrite(change: Change, use: Use, dictated: string, context: ToolContext): Promise<void> {
  const { path, before, after } = change;
  if (!use.written.has(path) || !isContent(after) || after.size > MB) return;
  const known = context.sightings(path);
  if (!known.length && after.size > 2 * dictated.length) return;
  const bytes = await context.raw.read(path);
  const lines = linesOf(bytes);
  const isDictated = lines.some(Boolean) && lines.every((line) => dictated.includes(line));
  const old = isContent(before) && (known.length || isDictated) && (await context.workspace.blobs.get(before.hash));
  if (isDictated) {
    if (old && known.length) await requireWholeView(path, old, context);
    // The old version too, since it is the current one again if this is rejected.
    for (const one of old ? [old, bytes] : [bytes]) await knowsAll(path, one, decode(one)?.text ?? '', context);
  } else if (old) {
    if (!use.read.has(path) && !known.some(({ hash }) => hash === before.hash)) throw changedSince(path);
    await carryOver(path, old, bytes, diffLines(linesOf(old), lines), context);
  }
}

const changedSince = (path: Path) =>
  new Failure('conflict', `${path} has changed since you read it, and overwriting it would undo that. Read it again.`);

const linesOf = (bytes: Bytes) => splitLines(toLf(decode(bytes)?.text ?? '')).map((line) => line.replace(/\n$/, ''));

/** The stretches of `lines` that were shown, if they are all of it or long enough to count. */
function runsOf(lines: string[], isShown: (line: string) => boolean): Pick<Sighting, 'from' | 'to'>[] {
  const runs = [];
  let [from, filled] = [0, 0];
  for (let at = 0; at <= lines.length; at++) {
    const line = lines[at];
    if (line !== undefined && (!line || isShown(line))) {
      if (/[\p{L}\d]/u.test(line)) filled++;
      continue;
    }
    if (filled >= (at - from === lines.length ? 1 : SHORTEST_EXCERPT)) runs.push({ from: from + 1, to: at });
    [from, filled] = [at + 1, 0];
  }
  return runs;
}
