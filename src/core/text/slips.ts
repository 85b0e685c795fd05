// Catches content that is still in the form in which a model showed, read or escaped it. It is refused, never repaired.
// All text here has LF endings.
import { Failure } from '../failure';
import { languageOf } from '../language';

/** Stands for a long argument in an old request. A small model may send it as its own. */
export const DROPPED_ARGUMENT = '[dropped to save room]';

/** In these, anything may be meant as it stands. */
const FREE_FORMS = ['markdown', 'mdx', 'restructuredtext', 'plaintext'];

const QUOTED = /\\[^n]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`/g;
const NUMBERED = /^\d+:( |$)/;

/** `inCode` limits a slip to source files. One that the file has already is taken to be meant. */
const WRAPPINGS: { form: RegExp; inCode?: boolean; message: string }[] = [
  { form: /^[<-]{5,} SEARCH\n/, message: 'is a search-and-replace block. Give edit_file the old and the new text' },
  {
    form: /^(?:(?:diff --git .*\n(?:index .*\n)?)?--- .*\n\+\+\+ .*\n)?@@ -\d.* @@|^\*\*\* Begin Patch\n/,
    inCode: true,
    message: 'is a patch. Give edit_file the old and the new text',
  },
  {
    form: /^```\w*\n.*\n```$/s,
    inCode: true,
    message: 'is wrapped in a code fence, which would be saved with it. Leave it out',
  },
];

const refuse = (message: string): never => {
  throw new Failure('invalid', `The content ${message}.`);
};

export const isCode = (path: string) => !FREE_FORMS.includes(languageOf(path));

function refuseWrapping(path: string, old: string, wanted: string): void {
  if (wanted.trim() === DROPPED_ARGUMENT) refuse('is the note that stands for text in old calls. Write the text out');
  for (const { form, inCode, message } of WRAPPINGS) {
    if (form.test(wanted.trim()) && !form.test(old.trim()) && (!inCode || isCode(path))) refuse(message);
  }
}

/** For all of a file's text. `old` is empty for a new file. */
export function refuseSlipsInFile(path: string, old: string, wanted: string): void {
  refuseWrapping(path, old, wanted);
  if (hasLineNumbers(path, old, wanted)) {
    refuse('has the line numbers of read_file, which are not in the file. Leave them out');
  }
  if (!wanted.includes('\n') && (isCode(path) || old.trim().includes('\n')) && hasEscapedBreaks(path, wanted)) {
    refuse('is one line, with \\n in place of line breaks. Write real ones; if \\n is meant, end with a line break');
  }
  if (isCode(path) && /^\s*<!\[CDATA\[.*\]\]>\s*$/s.test(wanted)) refuse('is wrapped in CDATA. Leave that out');
  if (isCode(path) && old.includes('<') && !old.includes('&lt;') && wanted.includes('&lt;') && !wanted.includes('<')) {
    refuse('has &lt; in place of every <. Write the characters themselves');
  }
}

function hasLineNumbers(path: string, old: string, wanted: string): boolean {
  const lines = wanted.trimEnd().split('\n');
  const numbered = lines.filter((line) => NUMBERED.test(line));
  // One line more may be the header of read_file.
  if (numbered.length < Math.max(2, lines.length - 1) || !numbered[0]?.startsWith('1:') || /^\d+:/m.test(old))
    return false;
  const known = new Set(old.split('\n'));
  return (
    (isCode(path) && languageOf(path) !== 'yaml') || numbered.some((line) => known.has(line.replace(NUMBERED, '')))
  );
}

function hasEscapedBreaks(path: string, line: string): boolean {
  const isOneString = /^"[^"]*(?:(?<=\\)"[^"]*)*"$/.test(line) && languageOf(path) !== 'json';
  return (isOneString ? line : line.replace(QUOTED, '')).split('\\n', 3).length > 2;
}

/** For an edit that turned the line `before`, number `line`, into `after`. */
export function refuseSlipsInEdit(
  path: string,
  { old, wanted }: { old: string; wanted: string },
  { line, before, after }: { line: number; before: string; after: string },
): void {
  refuseWrapping(path, old, wanted);
  if (!isCode(path)) return;
  const numberOf = (text: string) => /^\s*(\d+): /.exec(text)?.[1];
  if (numberOf(after) === String(line) && !numberOf(before) && before.trim() && !wanted.trimEnd().includes('\n')) {
    refuse('has a line number of read_file, which is not in the file. Leave it out');
  }
  const breaks = (text: string) => /\\n(?: {2}|\\t|\t)|[;{}]\\n/.test(text.replace(QUOTED, ''));
  if (!wanted.includes('\n') && wanted.includes('\\n') && breaks(after) && !before.includes('\\n')) {
    refuse('has \\n in place of line breaks. Write real ones; if \\n is meant, take the next line into the edit');
  }
}
