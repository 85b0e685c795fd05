// Works out what a review shows from the real bytes, and turns the person's decision into what is to be written.

import { type Bytes, type Hash, hashOf, MB } from '../core/bytes';
import { type ChangeSet, type Entry, isContent, tidy } from '../core/change';
import { diffLines, type Hunk, unifiedDiff } from '../core/diff';
import { Failure, messageOf } from '../core/failure';
import type { Reader } from '../core/files';
import { formatSize } from '../core/format';
import { imageTypeOf } from '../core/language';
import { mapParallel } from '../core/parallel';
import type { Path } from '../core/path';
import { cautionsFor } from '../core/review/cautions';
import { changesOf, itemsOf, pathsOf } from '../core/review/items';
import { leftOutOf } from '../core/review/left-out';
import type { Contribution, Decision, Item, ItemDetail, ItemSummary, Resolution, Verdict } from '../core/review/review';
import { decode } from '../core/text/encoding';
import { splitLines, toLf } from '../core/text/lines';
import type { Blobs } from '../storage/blobs';
import type { Workspace } from './workspace';
import { entryAt } from './writer/plan';

const LARGEST_SHOWN = 32 * MB;
const MOST_HUNKS = 200;
const SMALL = { lines: 20, characters: 3000 };
const FILE_DIFF_MS = 1000;
const ALL_DIFFS_MS = 2000;

const isTooLarge = ({ before, after }: Item) =>
  [before, after].some((side) => isContent(side) && side.size > LARGEST_SHOWN);

async function sidesOf(item: Item, blobs: Blobs, disk?: Reader) {
  const load = (entry: Entry) => (isContent(entry) && !isTooLarge(item) ? blobs.get(entry.hash) : undefined);
  const [beforeBytes, afterBytes] = await Promise.all([load(item.before), load(item.after)]);
  const chosen = disk?.encodingOf?.(item.from ?? item.path);
  const before = beforeBytes ? decode(beforeBytes, undefined, chosen) : null;
  const after = afterBytes ? decode(afterBytes, before?.encoding, chosen) : null;
  // The new side is what matters: binary bytes that become text are shown as that text.
  const isText = afterBytes ? after !== null : before !== null;
  return { beforeBytes, afterBytes, before, after, isText };
}

export function summarize(changes: ChangeSet, blobs: Blobs, setsModes = false, disk?: Reader): Promise<ItemSummary[]> {
  const end = performance.now() + ALL_DIFFS_MS;
  return mapParallel(itemsOf(changes), async (item) => {
    const { before, after, isText } = await sidesOf(item, blobs, disk);
    const lines = splitLines(after?.text ?? '');
    const time = Math.min(FILE_DIFF_MS, Math.max(2, end - performance.now()));
    const hunks = isText ? diffLines(splitLines(before?.text ?? ''), lines, time) : [];
    const added = hunks.flatMap(({ afterStart, afterEnd }) => lines.slice(afterStart, afterEnd));
    const removed = hunks.reduce((sum, { beforeStart, beforeEnd }) => sum + beforeEnd - beforeStart, 0);
    const cautions = cautionsFor(item, before, after, added.join(''), setsModes);
    if (isTooLarge(item)) cautions.push(`The file is over ${formatSize(LARGEST_SHOWN)}, so its lines are not shown.`);
    else if (isContent(item.before) && isContent(item.after) && !before !== !after) {
      cautions.push(before ? 'A text file becomes binary.' : 'A binary file becomes text.');
    }
    return { ...item, counts: isText ? { added: added.length, removed } : undefined, cautions };
  });
}

export async function detail(item: Item, blobs: Blobs, disk?: Reader): Promise<ItemDetail> {
  if (!isContent(item.before) && !isContent(item.after)) return { kind: 'folder' };
  const { beforeBytes, afterBytes, before, after, isText } = await sidesOf(item, blobs, disk);
  if (!isText)
    return imageTypeOf(item.path) ? { kind: 'binary', before: beforeBytes, after: afterBytes } : { kind: 'binary' };
  const [old, now] = [splitLines(before?.text ?? ''), splitLines(after?.text ?? '')];
  const whole = { beforeStart: 0, beforeEnd: old.length, afterStart: 0, afterEnd: now.length };
  // Lines of two encodings cannot be mixed in one file.
  const divisible = before && after && before.encoding === after.encoding && before.bom === after.bom;
  const hunks = divisible ? fewer(diffLines(old, now, FILE_DIFF_MS)) : [whole];
  return { kind: 'text', before: before?.text ?? '', after: after?.text ?? '', hunks };
}

/** The whole diff of one edited or new text file, if it is short and calls for no caution. */
export async function smallDiff(changes: ChangeSet, blobs: Blobs, disk?: Reader): Promise<string[] | null> {
  if (itemsOf(changes).length !== 1) return null;
  const [item] = await summarize(changes, blobs, false, disk);
  if (!item?.counts || item.from || !item.after || item.cautions.length) return null;
  if (item.counts.added + item.counts.removed > SMALL.lines) return null;
  const { before, after } = await sidesOf(item, blobs, disk);
  const diff = unifiedDiff(toLf(before?.text ?? ''), toLf(after?.text ?? ''), 2).trimEnd();
  return diff && diff.length <= SMALL.characters ? diff.split('\n') : null;
}

/** Joins neighbouring hunks until they are few enough to have a checkbox each. */
function fewer(hunks: Hunk[]): Hunk[] {
  const size = Math.ceil(hunks.length / MOST_HUNKS);
  return hunks.flatMap((first, at) => {
    if (at % size) return [];
    const { beforeEnd, afterEnd } = hunks[Math.min(at + size, hunks.length) - 1] ?? first;
    return [{ ...first, beforeEnd, afterEnd }];
  });
}

/** Fails if the person typed text that the file's encoding cannot hold. */
export async function resolve(
  all: ChangeSet,
  decision: Decision,
  { blobs, disk, secrets }: Workspace,
  contributions: readonly Contribution[] = [],
): Promise<Resolution> {
  const choices = new Map(decision.approved.map((choice) => [choice.path, choice]));
  const items = itemsOf(all);
  const approved = items.filter(({ path }) => choices.has(path));
  const replaced = new Map<Path, Entry>();
  const contents = new Map<Hash, Bytes>();
  const altered: Verdict['altered'] = [];
  const shortfalls: Verdict['shortfalls'] = [];
  for (const item of approved) {
    const { path, text, edited } = choices.get(item.path) ?? { path: item.path };
    const proposed = text === undefined ? null : (await sidesOf(item, blobs, disk)).after;
    if (text === undefined || !proposed || text === proposed.text) continue;
    const bytes = encode(() => proposed.encode(text), path);
    const hash = await hashOf(bytes);
    contents.set(hash, bytes);
    replaced.set(path, { hash, size: bytes.length });
    const what = edited
      ? `The user edited ${path} in the review.`
      : `The user left out part of your change to ${path}.`;
    const diff = ` From your version to theirs:\n${unifiedDiff(toLf(proposed.text), toLf(text), 1)}`;
    altered.push({ path, note: pathsOf(item).some(secrets.isSecret) ? what : what + diff });
    for (const { callId, changes } of contributions) {
      const own = changes.find((change) => change.path === path);
      if (!own) continue;
      const { before, after } = await sidesOf(own, blobs, disk);
      const versions = {
        before: linesOf(before),
        after: linesOf(after),
        proposed: linesOf(proposed),
        chosen: splitLines(text),
      };
      const leftOut = leftOutOf(versions, Boolean(edited));
      if (leftOut) shortfalls.push({ callId, path, leftOut });
    }
  }
  await blobs.put(contents);
  const changes = changesOf(approved, all).map((change) => ({
    ...change,
    after: replaced.get(change.path) ?? change.after,
  }));
  const rejected = items.filter(({ path }) => !choices.has(path)).flatMap(pathsOf);
  return {
    changes: tidy(changes),
    verdict: { rejected, intentsRejected: !decision.intents, altered, shortfalls, reason: decision.reason, notes: [] },
  };
}

/** The changes to text files as a diff for the model, but for those to secret files. */
export async function describe(changes: ChangeSet, { blobs, disk, secrets }: Workspace): Promise<string> {
  const shown = itemsOf(changes).filter((item) => !pathsOf(item).some(secrets.isSecret));
  const diffs = await mapParallel(shown, async (item) => {
    const { before, after } = await sidesOf(item, blobs, disk);
    return `${item.path}:\n${unifiedDiff(toLf(before?.text ?? ''), toLf(after?.text ?? ''))}`;
  });
  return diffs.join('\n');
}

const linesOf = (side: { text: string } | null) => splitLines(side?.text ?? '');

function encode(attempt: () => Bytes, path: Path): Bytes {
  try {
    return attempt();
  } catch (error) {
    throw new Failure('invalid', `${path}: ${messageOf(error)}`);
  }
}

/** What others have done to the paths of `changes` since those were made, as changes that can be shown. */
export function changedOnDisk(changes: ChangeSet, { disk, blobs }: Workspace): Promise<ChangeSet> {
  return mapParallel(changes, async ({ path, before }) => {
    const { entry, bytes } = await entryAt(disk, path);
    if (bytes && isContent(entry)) await blobs.put(new Map([[entry.hash, bytes]]));
    return { path, before, after: entry };
  });
}
