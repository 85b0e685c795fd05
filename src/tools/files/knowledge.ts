// What the model knows of a file, so that a rewrite cannot drop lines that it never saw.
import { type Bytes, type Hash, hashOf, MB } from '../../core/bytes';
import type { Hunk } from '../../core/diff';
import { Failure } from '../../core/failure';
import type { Path } from '../../core/path';
import { countLines } from '../../core/text/lines';
import type { Sighting } from '../../core/tool';
import type { ToolContext } from '../tool';

/** Past either, a file can be read only by ranges. */
export const LARGEST_WHOLE = MB;
export const MOST_LINES = 10_000;

/** A larger file is read in pieces, and never hashed: it is seen as `ANY_VERSION`. */
export const LARGEST_DECODED = 8 * MB;
export const ANY_VERSION = '' as Hash;

export const GLANCE = { from: 1, to: 0, total: 0, isGlance: true };

async function sightingsOf(path: Path, bytes: Bytes, context: ToolContext): Promise<Sighting[]> {
  const all = context.sightings(path);
  const hash = all.length ? await hashOf(bytes) : undefined;
  const large = bytes.length > LARGEST_DECODED;
  return all.filter((sighting) => sighting.hash === hash || (large && sighting.hash === ANY_VERSION));
}

/** The first line that none of them covers, if there is one. */
function firstUnseen(sightings: Sighting[]): number | undefined {
  let next = 1;
  for (const { from, to } of sightings.toSorted((a, b) => a.from - b.from)) {
    if (from <= next) next = Math.max(next, to + 1);
  }
  return sightings.some(({ total }) => next > total) ? undefined : next;
}

/** Fails if the model has seen only a part of this version, or only other versions. It may replace a small file unread. */
export async function requireWholeView(path: Path, bytes: Bytes, context: ToolContext): Promise<void> {
  const all = context.sightings(path);
  const isUnread = all.every(({ isGlance }) => isGlance);
  const current = (await sightingsOf(path, bytes, context)).filter(({ isGlance }) => isUnread || !isGlance);
  if (all.length && !current.length) {
    const advice = 'Read it again first, or change parts with edit_file.';
    throw new Failure('conflict', `${path} has changed since you read it, and a rewrite would undo that. ${advice}`);
  }
  if (isUnread) {
    if (bytes.length <= LARGEST_WHOLE && countLines(new TextDecoder().decode(bytes)) <= MOST_LINES) return;
    const advice = 'Change parts with edit_file, or remove it with delete_file first.';
    throw new Failure(
      'invalid',
      `${path} is too long to have been read whole, so a rewrite would lose lines. ${advice}`,
    );
  }
  const unseen = firstUnseen(current);
  if (unseen === undefined) return;
  const advice = `Change parts with edit_file, or first read on from line ${unseen}.`;
  throw new Failure('invalid', `You have read only a part of ${path}, so a rewrite would lose the rest. ${advice}`);
}

export async function knowsAll(path: Path, bytes: Bytes, text: string, context: ToolContext): Promise<void> {
  const total = countLines(text);
  context.saw({ path, hash: await hashOf(bytes), from: 1, to: total, total });
}

/** After the model's own edit, it knows the same lines of the new version, which may be at `newPath`. */
export async function carryOver(
  path: Path,
  before: Bytes,
  after: Bytes,
  hunks: Hunk[],
  context: ToolContext,
  newPath = path,
) {
  const known = await sightingsOf(path, before, context);
  if (!known.length) return;
  const hash = await hashOf(after);
  const moved = (line: number) => {
    const above = hunks.findLast(({ beforeStart }) => beforeStart <= line);
    return above ? above.afterEnd + Math.max(0, line - above.beforeEnd) : line;
  };
  for (const { from, to, total, isGlance } of known) {
    const lines = { from: from > 1 ? moved(from - 1) + 1 : 1, to: moved(to), total: moved(total) };
    context.saw({ path: newPath, hash, ...(isGlance ? GLANCE : lines) });
  }
}
