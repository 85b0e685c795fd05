// Applies a patch to files: to all of them, or to none.
import { type Bytes, utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { Files } from '../../core/files';
import type { Path } from '../../core/path';
import { applyHunks } from '../../core/text/apply-hunks';
import { decode } from '../../core/text/encoding';
import { refuseLeaks } from '../../core/text/leaks';
import { toLf } from '../../core/text/lines';
import { openText } from '../../core/text/open';
import type { FilePatch } from '../../core/text/patch';
import { refusePlaceholders } from '../../core/text/placeholder';
import { adopt } from '../../core/text/rewrite';

export type Version = { path: Path; bytes: Bytes; text: string };

/** What became of one file. A new one has no `before`. A deleted one has neither, since it is not read. */
export type Patched = { patch: FilePatch; path: Path; before?: Version; after?: Version };

/** `locate` turns a path as written into one of `files`. */
export async function applyPatches(
  patches: readonly FilePatch[],
  files: Files,
  locate: (written: string) => Promise<Path>,
): Promise<Patched[]> {
  /** What the patch has made of each path so far. */
  const planned = new Map<Path, Version | undefined>();
  const exists = async (path: Path) => Boolean(planned.has(path) ? planned.get(path) : await files.stat(path));
  const versionAt = async (path: Path): Promise<Version> => {
    const known = planned.get(path);
    if (known) return known;
    const { bytes, file } = await openText(path, files);
    return { path, bytes, text: file.text };
  };

  async function plan(patch: FilePatch): Promise<Patched> {
    const path = await locate(patch.path);
    const isThere = await exists(path);
    if (!isThere && patch.kind !== 'add') throw new Failure('not_found', 'It does not exist.');
    if (!planned.has(path) && (await files.stat(path))?.kind === 'folder') {
      throw new Failure('invalid', 'It is a folder. A patch names files.');
    }
    if (patch.kind === 'delete') return { patch, path };
    const before = isThere ? await versionAt(path) : undefined;
    const old = before?.text ?? '';
    const text = patch.kind === 'add' ? adopt(old, patch.content) : applyHunks(old, patch.hunks);
    const pieces = patch.kind === 'add' ? [{ old: toLf(old), wanted: patch.content }] : patch.hunks;
    for (const piece of pieces) {
      refusePlaceholders(piece.old, piece.wanted, patch.kind === 'add');
      refuseLeaks(path, piece.wanted, { before: old, after: text });
    }
    const target = patch.kind === 'update' && patch.moveTo ? await locate(patch.moveTo) : path;
    if (target !== path && (await exists(target))) throw new Failure('exists', 'The path to move it to is taken.');
    const bytes = (before && decode(before.bytes)?.encode(text)) ?? utf8(text);
    return { patch, path, before, after: { path: target, bytes, text } };
  }

  const results: Patched[] = [];
  for (const patch of patches) {
    const result = await plan(patch).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.type, `${patch.path}: ${error.message} No part of the patch was applied.`);
    });
    planned.set(result.path, undefined);
    if (result.after) planned.set(result.after.path, result.after);
    results.push(result);
  }
  for (const { path, after } of results) {
    if (!after) await files.remove(path);
    else {
      if (after.path !== path) await files.move(path, after.path);
      await files.write(after.path, after.bytes);
    }
  }
  return results;
}
