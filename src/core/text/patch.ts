// Reads a patch as models send it to `apply_patch`: Codex's own format, or a unified diff whose counts may be wrong.
import { Failure } from '../failure';
import { toLf } from './lines';

/** `old` and `wanted` are whole lines, each with an LF. */
export type PatchHunk = {
  /** Lines above it that lead to its place, outermost first, such as a class and then a method. */
  anchors: string[];
  /** Where a unified diff says that it starts, from 1. */
  line?: number;
  old: string;
  wanted: string;
  endsFile?: boolean;
};

/** Paths are as they were written. */
export type FilePatch =
  | { kind: 'add'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'update'; path: string; moveTo?: string; hunks: PatchHunk[] };

const FILE_HEADER = /^\*\*\* (Add|Delete|Update) File: *(\S.*)$/;
const MOVE = /^\*\*\* Move to: *(\S.*)$/;
const ENVELOPE = /^\*\*\* (Begin|End) Patch\b/;
const NUMBERED_HUNK = /^@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@/;
const UNIFIED_HEADER =
  /^(?:diff --git .*\n(?:(?:index|similarity|rename|(?:new|deleted) file) .*\n)*)?--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+).*\n(?=@@)/gm;
const FORM =
  'Start each file with "*** Update File: PATH", "*** Add File: PATH" or "*** Delete File: PATH", and each of its lines with a space, - or +.';

/** Fails with `invalid` if it is malformed, or was cut off before its end. */
export function parsePatch(written: string): FilePatch[] {
  const text = toLf(written);
  const isUnified = !/^\*\*\* \w+ File:/m.test(text);
  const lines = (isUnified ? text.replace(UNIFIED_HEADER, asFileHeader) : text).replace(/\n+$/, '').split('\n');
  if (/^\*\*\* Begin Patch/m.test(text) && !/^\*\*\* End Patch/m.test(text)) {
    throw new Failure('invalid', 'The patch has no "*** End Patch" line, so it may be incomplete. Send all of it.');
  }
  const sections: { verb: string; path: string; body: string[] }[] = [];
  let isInside = false;
  for (const line of lines) {
    const [, verb, path] = FILE_HEADER.exec(line.trimEnd()) ?? [];
    if (verb && path) {
      sections.push({ verb, path, body: [] });
      isInside = true;
    } else if (ENVELOPE.test(line)) isInside = false;
    else if (isInside) sections.at(-1)?.body.push(line);
    else if (/^([-+]|@@)/.test(line)) throw new Failure('invalid', `The line "${line}" belongs to no file. ${FORM}`);
  }
  if (!sections.length) throw new Failure('invalid', `The patch names no file. ${FORM}`);
  return sections.map(({ verb, path, body }): FilePatch => {
    const filled = body.slice(0, body.findLastIndex(Boolean) + 1).filter((line) => !line.startsWith('\\ No newline'));
    if (verb === 'Delete') return { kind: 'delete', path };
    if (verb === 'Add') return { kind: 'add', path, content: addedContent(path, filled) };
    const moveTo = MOVE.exec(filled[0]?.trimEnd() ?? '')?.[1];
    const hunks = hunksIn(path, moveTo ? filled.slice(1) : filled);
    if (!hunks.length && !moveTo) throw new Failure('invalid', `The patch has no change for ${path}. ${FORM}`);
    return { kind: 'update', path, moveTo, hunks };
  });
}

function asFileHeader(_: string, from: string, to: string): string {
  if (from === '/dev/null') return `*** Add File: ${to}\n`;
  if (to === '/dev/null') return `*** Delete File: ${from}\n`;
  return `*** Update File: ${from}\n${from === to ? '' : `*** Move to: ${to}\n`}`;
}

const strayLine = (path: string, line: string, marks: string) =>
  new Failure('invalid', `In the patch of ${path}, the line "${line.slice(0, 100)}" must start with ${marks}.`);

function addedContent(path: string, body: string[]): string {
  const lines = body.filter((line) => !line.startsWith('@@') && !line.startsWith('*** End of File'));
  const stray = lines.find((line) => line && !line.startsWith('+'));
  if (stray) throw strayLine(path, stray, '+');
  return lines.map((line) => `${line.slice(1)}\n`).join('');
}

function hunksIn(path: string, body: string[]): PatchHunk[] {
  let hunk: PatchHunk = { anchors: [], old: '', wanted: '' };
  const hunks = [hunk];
  const hasLines = ({ old, wanted }: PatchHunk) => Boolean(old || wanted);
  for (const line of body) {
    // An empty line is one of context that has lost its space.
    const [mark = ' '] = line;
    if (line.startsWith('@@')) {
      if (hasLines(hunk)) {
        hunk = { anchors: [], old: '', wanted: '' };
        hunks.push(hunk);
      }
      const number = NUMBERED_HUNK.exec(line)?.[1];
      const anchor = line.slice(2).replace(/@@\s*$/, '');
      if (number) hunk.line = Number(number);
      else if (anchor.trim()) hunk.anchors.push(anchor.trim());
    } else if (line.startsWith('*** End of File')) hunk.endsFile = true;
    else if (!' -+'.includes(mark)) throw strayLine(path, line, 'a space, - or +');
    else {
      if (mark !== '+') hunk.old += `${line.slice(1)}\n`;
      if (mark !== '-') hunk.wanted += `${line.slice(1)}\n`;
    }
  }
  return hunks.filter(hasLines);
}
