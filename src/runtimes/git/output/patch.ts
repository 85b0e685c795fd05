// One file's difference as git prints it. Secret files stay out of it.
import { type Bytes, MB, utf8 } from '../../../core/bytes';
import { applyHunks, diffLines, unifiedDiff } from '../../../core/diff';
import { decode } from '../../../core/text/encoding';
import { NO_OID, type Oid, short } from '../database/binary';
import { EMPTY_BLOB } from '../database/objects';
import { SUBMODULE } from '../database/trees';
import { contentOf } from '../history/renames';
import type { Repository } from '../repository';
import { attributesOf, filterOf } from '../worktree/convert';
import type { Delta } from '../worktree/scan';
import { quoted } from './names';

const LARGEST_TEXT = 8 * MB;

/** `withheld` says why there are no hunks. */
export type Patch = { delta: Delta; hunks: string; sizes?: [number, number]; withheld?: string };

/** The objects that hold a secret somewhere in a comparison, and so are secret under any other name too. */
export function secretObjects(repo: Repository, deltas: readonly Delta[]): Set<Oid | undefined> {
  const { secrets } = repo.work;
  const oids = new Set(
    deltas.filter(({ path }) => secrets.isHidden(path)).flatMap(({ from, to }) => [from?.oid, to?.oid]),
  );
  for (const harmless of [undefined, EMPTY_BLOB]) oids.delete(harmless);
  return oids;
}

export function isSecretDelta(repo: Repository, delta: Delta, secret: ReadonlySet<Oid | undefined>): boolean {
  const { path, from, to, renamedFrom = path } = delta;
  const { isHidden } = repo.work.secrets;
  return isHidden(path) || isHidden(renamedFrom) || secret.has(from?.oid) || secret.has(to?.oid);
}

/** `compared` is what counts of a line, where some white space does not. */
export type PatchStyle = { context?: number; compared?: (line: string) => string };

export async function patchOf(
  repo: Repository,
  delta: Delta,
  secret: ReadonlySet<Oid | undefined>,
  { context = 3, compared }: PatchStyle = {},
): Promise<Patch> {
  repo.signal?.throwIfAborted();
  const { path, from, to } = delta;
  const withheld = (why: string) => ({ delta, hunks: '', withheld: why });
  if (from?.oid === to?.oid) return { delta, hunks: '' };
  if (isSecretDelta(repo, delta, secret)) return withheld('it is a secret file');
  if (to?.oid === NO_OID) return withheld('it is too large');
  const filter = delta.file && (await filterOf(repo, path));
  if (filter) return withheld(`Lathe does not support ${filter}`);
  const side = async (name: 'from' | 'to') =>
    delta[name]?.mode === SUBMODULE ? utf8(`Subproject commit ${delta[name].oid}\n`) : contentOf(repo, delta, name);
  const [old, now] = await Promise.all([side('from'), side('to')]);
  const isBinary = (bytes: Bytes) => bytes.subarray(0, 8000).includes(0);
  if (isBinary(old) || isBinary(now) || (await attributesOf(repo, path)).get('diff') === false) {
    return { delta, hunks: '', sizes: [old.length, now.length] };
  }
  if (Math.max(old.length, now.length) > LARGEST_TEXT) return withheld('it is too large');
  const [before, after] = textsOf(old, now);
  return { delta, hunks: unifiedDiff(compared ? alignedWith(after, before, compared) : before, after, context) };
}

/** `before`, with each line that compares as unchanged spelled as in `after`. */
function alignedWith(after: string, before: string, compared: (line: string) => string): string {
  const [old = [], now = []] = [before, after].map((text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []);
  const back = diffLines(now.map(compared), old.map(compared));
  return applyHunks(now, old, back).join('');
}

function textsOf(old: Bytes, now: Bytes): [string, string] {
  const after = decode(now);
  const before = decode(old, after?.encoding);
  const asUtf8 = (bytes: Bytes) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  // If the encoding or its mark changed, that is the difference, and decoding would hide it.
  if (!before || !after || before.bom !== after.bom || before.text === after.text) return [asUtf8(old), asUtf8(now)];
  return [before.text.toWellFormed(), after.text.toWellFormed()];
}

export function formatPatch(repo: Repository, { delta, hunks, sizes, withheld }: Patch, prefixed = true): string {
  const { path, from, to, renamedFrom, similarity } = delta;
  const [a, b] = [`a/${renamedFrom ?? path}`, `b/${path}`].map((name) =>
    quoted(repo, name.slice(prefixed ? 0 : 2)),
  ) as [string, string];
  const [oldMode, newMode] = [from?.mode.toString(8), to?.mode.toString(8)];
  const lines = [`diff --git ${a} ${b}`];
  if (!from) lines.push(`new file mode ${newMode}`);
  else if (!to) lines.push(`deleted file mode ${oldMode}`);
  else if (oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`);
  if (renamedFrom) {
    lines.push(
      `similarity index ${similarity}%`,
      `rename from ${quoted(repo, renamedFrom)}`,
      `rename to ${quoted(repo, path)}`,
    );
  }
  if (withheld) return `${lines.join('\n')}\n(The content is left out: ${withheld}.)\n`;
  if (from?.oid !== to?.oid) {
    lines.push(
      `index ${short(from?.oid ?? NO_OID)}..${short(to?.oid ?? NO_OID)}${oldMode === newMode ? ` ${newMode}` : ''}`,
    );
  }
  const [left, right] = [from ? a : '/dev/null', to ? b : '/dev/null'];
  const tabbed = (name: string) => (name.includes(' ') ? `${name}\t` : name);
  if (sizes) lines.push(`Binary files ${left} and ${right} differ`);
  else if (hunks) lines.push(`--- ${tabbed(left)}`, `+++ ${tabbed(right)}`);
  return `${lines.join('\n')}\n${hunks}`;
}
