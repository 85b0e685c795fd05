// The format of .git/index, versions 2 to 4.
import { type Bytes, utf8 } from '../../../core/bytes';
import { Failure } from '../../../core/failure';
import type { Path } from '../../../core/path';
import {
  concat,
  damaged,
  decodeName,
  encodeName,
  NO_OID,
  offsetNumberAt,
  oidAt,
  oidBytes,
  sha1,
  viewOf,
} from './binary';
import type { Version } from './trees';

export type IndexEntry = Version & {
  path: Path;
  /** Not 0 for the sides of a conflict. */
  stage: number;
  /** Marked assume-unchanged or skip-worktree. */
  unwatched: boolean;
  /** From `git add -N`: known, but not staged. */
  intentToAdd: boolean;
  /** Of the working file when git last found it equal; 0 if unknown. */
  modified: number;
  size: number;
  /** The entry as it was read, up to its name, so that what git knows of the file is written back. */
  fields?: Bytes;
};

export type IndexFile = { version: number; entries: readonly IndexEntry[] };

const FIELDS = 62;
const [MODE, SIZE, OID, FLAGS] = [24, 36, 40, 60];
const [ASSUME_UNCHANGED, EXTENDED] = [0x8000, 0x4000];
const [SKIP_WORKTREE, INTENT_TO_ADD] = [0x4000, 0x2000];

const NEEDED_EXTENSIONS: Record<string, string> = {
  link: 'a split index. Run "git update-index --no-split-index" on your computer',
  sdir: 'a sparse index. Run "git sparse-checkout reapply --no-sparse-index" on your computer',
};

export async function parseIndex(bytes: Bytes): Promise<IndexFile> {
  const view = viewOf(bytes);
  const end = bytes.length - 20;
  if (end < 12 || decodeName(bytes.subarray(0, 4)) !== 'DIRC') throw damaged('.git/index is not an index');
  if (![NO_OID, await sha1(bytes.subarray(0, end))].includes(oidAt(bytes, end))) {
    throw damaged('the checksum of .git/index is wrong');
  }
  const version = view.getUint32(4);
  if (version < 2 || version > 4) throw new Failure('invalid', `An index of version ${version} is not supported.`);
  const entries: IndexEntry[] = [];
  let at = 12;
  let name = bytes.subarray(0, 0);
  for (let left = view.getUint32(8); left > 0; left--) {
    const flags = view.getUint16(at + FLAGS);
    const more = flags & EXTENDED ? view.getUint16(at + FIELDS) : 0;
    const fields = bytes.subarray(at, at + FIELDS + (flags & EXTENDED ? 2 : 0));
    const [dropped, nameStart] = version === 4 ? offsetNumberAt(bytes, at + fields.length) : [0, at + fields.length];
    const nameEnd = bytes.indexOf(0, nameStart);
    const written = bytes.subarray(nameStart, nameEnd);
    name = version === 4 ? concat([name.subarray(0, name.length - dropped), written]) : written;
    entries.push({
      path: decodeName(name) as Path,
      oid: oidAt(bytes, at + OID),
      mode: view.getUint32(at + MODE),
      stage: (flags >> 12) & 3,
      unwatched: Boolean(flags & ASSUME_UNCHANGED || more & SKIP_WORKTREE),
      intentToAdd: Boolean(more & INTENT_TO_ADD),
      modified: view.getUint32(at + 8) * 1000 + view.getUint32(at + 12) / 1e6,
      size: view.getUint32(at + SIZE),
      fields,
    });
    at = version === 4 ? nameEnd + 1 : at + ((nameEnd - at + 8) & ~7);
  }
  for (; at < end; at += 8 + view.getUint32(at + 4)) {
    const extension = decodeName(bytes.subarray(at, at + 4));
    if (/^[A-Z]/.test(extension)) continue; // A cache, which git builds again.
    const what = NEEDED_EXTENSIONS[extension] ?? `the index extension "${extension}". Use git on your computer`;
    throw new Failure('invalid', `Lathe does not support ${what}.`);
  }
  return { version, entries };
}

/** An entry without times and size makes git compare the file's content, which is always right. */
function fieldsOf({ fields, mode, oid, modified, stage }: IndexEntry, name: Bytes): Bytes {
  if (fields && modified) return fields;
  const fresh = fields ? fields.slice().fill(0, 0, OID) : new Uint8Array(FIELDS);
  viewOf(fresh).setUint32(MODE, mode);
  fresh.set(oidBytes(oid), OID);
  if (!fields) viewOf(fresh).setUint16(FLAGS, (stage << 12) | Math.min(name.length, 0xfff));
  return fresh;
}

function offsetNumber(value: number): Bytes {
  const bytes = [value & 127];
  for (let rest = value >> 7; rest; rest = (rest - 1) >> 7) bytes.unshift(128 | ((rest - 1) & 127));
  return Uint8Array.from(bytes);
}

const PADDING = new Uint8Array(8);

/** `entries` must be in order. */
export async function formatIndex({ version, entries }: IndexFile): Promise<Bytes> {
  const header = concat([utf8('DIRC'), PADDING]);
  viewOf(header).setUint32(4, version);
  viewOf(header).setUint32(8, entries.length);
  const parts = [header];
  let previous = new Uint8Array();
  for (const entry of entries) {
    const name = encodeName(entry.path);
    const fields = fieldsOf(entry, name);
    if (version === 4) {
      let shared = 0;
      while (shared < name.length && name[shared] === previous[shared]) shared++;
      parts.push(fields, offsetNumber(previous.length - shared), name.subarray(shared), PADDING.subarray(7));
    } else parts.push(fields, name, PADDING.subarray((fields.length + name.length) % 8));
    previous = name;
  }
  const body = concat(parts);
  return concat([body, oidBytes(await sha1(body))]);
}
