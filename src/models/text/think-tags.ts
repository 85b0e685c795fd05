// Tells the tags around a model's thinking from those that its prose talks about.

const LONGEST_MENTION = 200;

/** Between quotes, brackets or Markdown's marks, or before the comma or full stop of its sentence. */
export function isQuoted(text: string, { index, 0: tag }: RegExpExecArray): boolean {
  const before = text.slice(Math.max(0, index - 3), index);
  const after = text[index + tag.length] ?? '';
  if (/(?:["'`“‘«「(/]| [*_]{1,2})$/.test(before) && /["'`”’»」)/*_]/.test(after)) return true;
  return before.endsWith(' ') && /[,.;:?!)，。]/.test(after);
}

/** `lead` is the prose before the tag, and `end` the next closing tag, if there is one. */
export function opensThinking(text: string, tag: RegExpExecArray, lead: string, end?: RegExpExecArray): boolean {
  if (isQuoted(text, tag) || /["'`“‘«「(]$/.test(lead)) return false;
  const start = tag.index + tag[0].length;
  const next = text.slice(start, start + 2);
  if (!lead.trim() || /^\r?\n/.test(next)) return true;
  const startsLine = /\n[ \t]*$/.test(lead);
  if (!end) return startsLine && !/^ \p{Ll}/u.test(next);
  // As in "it sits between <think> and </think> at the start". Nothing that could be a call is let out this way.
  const isMention = end.index - start < LONGEST_MENTION && !/[\n<{[(]/.test(text.slice(start, end.index));
  return startsLine || !isMention;
}
