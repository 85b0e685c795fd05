// Catches "rest unchanged" placeholders, which would stand in the file in place of the code that they stand for.
import { diffLines } from '../diff';
import { Failure } from '../failure';

const COMMENT = /^(?:\{?\/\*+|\/\/+|#+|<!--|--|;+|%+|\(\*|\*|'|rem\b)\s*(.*?)(?:\*+\/\}?|-->|\*\))?$/i;
const DOTS = /^(\.{3}|…)|(\.{3}|…)$/;

const THINGS =
  'code|files?|contents?|lines?|functions?|methods?|class(es)?|imports?|exports?|implementations?|logic|body|tests?|' +
  'cases?|config(uration)?s?|settings|styles?|rules|routes|handlers|components?|modules?|script|document|text|' +
  'sections?|fields|properties|props|entries|items|definitions?|declarations?|constants|variables|markup|html|css|data';
const WHICH =
  '(the )?(rest|remainder) of( the| this| your)?|(all |the |your )?(existing|remaining|previous|original|other|unchanged|same)';
const SUBJECT = `(keep )?((${WHICH})( [\\w.]+){0,2} (${THINGS})|(the )?rest( of( the)? [\\w.]+)?|everything else|all else)`;
const SAME =
  '((is|are|remains?|stays?|kept|left) )?(unchanged|untouched|unmodified|the same|same|as (is|before|above)|omitted|elided)' +
  '( as (before|above))?( here| below| above| for brevity)?';

/** Says so in words, with or without dots. */
const OUTRIGHT = new RegExp(
  `^(${SUBJECT}( above| below)? (${SAME}|(goes |go )?here)|(${THINGS}) ${SAME}|(the )?rest of( the| your)? (code|file)|keep ${SUBJECT}|.* (omitted|truncated|removed) for brevity)$`,
);
/** Says so if dots or brackets go with it. */
const WITH_DOTS = new RegExp(
  `^(${SUBJECT}\\b.{0,30}|.{0,40}\\b${SAME}|(\\d+ )?more (${THINGS})|snip|and so on|etc|no changes?\\b.*)$`,
);

/** Says so only if lines go missing with it. */
const HINTED = new RegExp(`^(${SUBJECT}|${SAME}|no changes?( here| below| above)?|)$`);

type Verdict = 'sure' | 'likely' | 'bare' | undefined;

/** Whether the line could stand for lines that were left out. */
export const isPlaceholder = (line: string): boolean => judge(line) !== undefined;

function judge(line: string): Verdict {
  const trimmed = line.trim();
  if (trimmed.length > 160) return undefined;
  const comment = (COMMENT.exec(trimmed) ??
    /\s(?:\/\/|#|\/\*) *((?:\.{3}|…).*?)(?:\*\/.*)?$/.exec(trimmed) ??
    /\{ *\/\*(.+?)\*\/ *\}/.exec(trimmed))?.[1]?.trim();
  const said = comment ?? trimmed;
  const dotted = DOTS.test(said.replace(/^[[(<]|[\])>]$/g, ''));
  const marked = dotted || /^[[(<].*[\])>]$/.test(said);
  // `...rest` is code, and so is a comment on it.
  if ((comment === undefined && !marked) || /^\.{3}\w+(?!.*(\.{3}|unchanged|\bof\b|\bcode\b))/.test(said))
    return undefined;
  const words = said
    .toLowerCase()
    .replace(/\.{2,}|\.$|[…()[\]<>,:-]/g, ' ')
    .replace(/^\s*todo\b/, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (!words) return dotted ? (comment === undefined ? 'bare' : 'likely') : undefined;
  if (comment === undefined && !words.includes(' ') && !/unchanged|omitted|snip/.test(words)) return undefined;
  if (OUTRIGHT.test(words) || (dotted && WITH_DOTS.test(words))) return 'sure';
  return HINTED.test(words) ? 'likely' : undefined;
}

/**
 * Fails if `wanted` has a placeholder where `original` has lines. Both have LF endings. If they are `whole` files, a
 * line of nothing but dots counts too.
 */
export function refusePlaceholders(original: string, wanted: string, whole: boolean): void {
  const after = wanted.split('\n');
  if (!after.some(judge)) return;
  const before = original.split('\n');
  const trimmed = (lines: string[]) => lines.map((line) => line.trim());
  const known = new Set(trimmed(before));
  for (const { beforeStart, beforeEnd, afterStart, afterEnd } of diffLines(trimmed(before), trimmed(after))) {
    const lost = beforeEnd - beforeStart - (afterEnd - afterStart);
    const found = after.slice(afterStart, afterEnd).find((line) => {
      const verdict = judge(line);
      if (verdict === 'sure') return lost > 0 || (beforeEnd > beforeStart && !known.has(line.trim()));
      return verdict === 'likely' ? lost > 1 : verdict === 'bare' && whole && lost > 3;
    });
    if (found === undefined) continue;
    const advice = whole ? 'Write the whole file, or change parts with edit_file.' : 'Write every line out.';
    throw new Failure('invalid', `"${found.trim()}" is a placeholder, and would be saved as it is. ${advice}`);
  }
}
