// Catches the syntax of a call that has leaked into the content which the call carries. It is refused, never repaired.
import { Failure } from '../failure';
import { isCode } from './slips';

const CALL_TAGS =
  'parameter|param|function|function_calls?|tool_calls?|tool_use|invoke|arg_value|arguments|content|new_content|new_string|new_str|file_text|write_file|write_to_file|edit_file|create_file';
/** A closing tag that starts a line, or has nothing but other such tags after it. */
const CLOSING_TAG = new RegExp(
  `(?:(?<=^|\\n)|(?=(?:</[^<>\\s]{1,40}>\\s*){1,6}$))</((?:[\\w｜]+[:｜])?(?:${CALL_TAGS}))>`,
  'g',
);
/** Gemma's marks around a string, unless the content itself quotes them. */
const QUOTE_TOKEN = /(?<!['"`])<\|"\|>|<\|"\|>(?!['"`])|^<escape>|<escape>\s*$/;
const SPECIAL_TOKEN = /<[|｜][\w▁]+[|｜]?>|<\w+\|>|<end_(?:of_turn|function_call)>|\[END_TOOL_REQUEST\]/g;

/** Lines that end something, each with what must have opened it. */
const ENDINGS: { line: RegExp; opening: RegExp; inCode?: boolean }[] = [
  { line: /^[>+]{5,} ?REPLACE\b/m, opening: /^[<-]{5,} ?SEARCH\b/m },
  { line: /^\*\*\* End (?:Patch|of File)\b/m, opening: /^\*\*\* Begin Patch\b/m },
  { line: /(?<=\n)EOF(?=\s*$)/, opening: /<<-? ?['"\\]?EOF|\bEOF\b.*\bEOF\b/s, inCode: true },
  { line: /(?<=\n)```(?=\s*$)/, opening: /```.*```/s, inCode: true },
];

/** `wanted` is the new text, with LF endings. It turned the whole file from `before` into `after`. */
export function refuseLeaks(path: string, wanted: string, file: { before: string; after: string }): void {
  const leak = leaksIn(path, wanted, file.after).find((found) => !file.before.includes(found));
  if (!leak) return;
  throw new Failure(
    'invalid',
    `The content holds ${leak}, a tag, token or marker of your call that does not belong in the file. Send it again without that.`,
  );
}

/** What the file also opens, or has elsewhere, is taken to be meant: XML, a chat template, a page about these formats. */
function leaksIn(path: string, wanted: string, whole: string): string[] {
  const closed = new Set([...wanted.matchAll(CLOSING_TAG)].map(([, name]) => name));
  const unopened = [...closed].filter((name) => {
    const opening = whole.search(new RegExp(`<${name}[\\s>=]`));
    return opening < 0 || opening > whole.indexOf(`</${name}>`);
  });
  const endings = ENDINGS.filter(
    ({ line, opening, inCode }) => line.test(wanted) && (!inCode || isCode(path)) && !opening.test(whole),
  );
  return [
    ...unopened.map((name) => `</${name}>`),
    ...(QUOTE_TOKEN.exec(wanted)?.map((token) => token.trim()) ?? []),
    ...tokensAtEnd(wanted),
    ...endings.flatMap(({ line }) => line.exec(wanted) ?? []),
  ];
}

/** Special tokens with nothing but each other after the first. */
function tokensAtEnd(wanted: string): string[] {
  const start = wanted.search(SPECIAL_TOKEN);
  if (start < 0 || wanted.slice(start).replace(SPECIAL_TOKEN, '').trim()) return [];
  return wanted.match(SPECIAL_TOKEN) ?? [];
}
