// Splits what a model wrote into its prose, its thinking and its calls.
import type { ModelRequest } from '../../core/model';
import { normalToolName } from '../../core/tool-names';
import { Cursor } from './cursor';
import { isExample } from './examples';
import { FORMATS, WRAPPER } from './formats';
import type { WrittenCall } from './reading';
import { type Rules, readRun } from './run';
import { isQuoted, opensThinking } from './think-tags';

export type Split = {
  text: string;
  thinking: string;
  calls: WrittenCall[];
  /** It ends inside a call: its name, or `''`. */
  unfinished?: string;
};

/** `cut`: it hit the token limit. */
export type Ending = 'streaming' | 'cut' | 'whole';

const THINKING =
  /<(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>|<\|channel>thought|<\|START_THINKING\|>/y;
const THINKING_END =
  /<\/(?:\w+:)?(?:think|thinking|thought|reasoning)>|\[\/THINK\]|◁\/think▷|<\|end\|>|<channel\|>|<\|END_THINKING\|>/g;
/** Some templates open the thinking themselves, so the reply holds only its end. */
const LONE_THINKING_END = /<\/think>/y;
const CONTROL =
  /<\|start\|>assistant ?|<\|channel\|>(?:final|commentary)<\|message\|>|<\|(?:end|return|call|eot_id|eom_id|eot|im_end|endoftext)\|>|<end_of_turn>|<｜end▁of▁sentence｜>|(?<=[}\]])<\/s>/y;
/** A model that goes on after its calls makes their results up. */
const INVENTED_RESULT =
  /<tool_(?:response|result)\b|\[TOOL_RESULTS?\]|```tool_outputs?|<\|tool_response>|^\*{0,2}Observation[*:]|✿RESULT✿/my;
const FENCE = /(?<=^[ \t]{0,8})(```+|~~~+)[^`\n]*$/my;
const CODE_SPAN = /(`+)(?!`)[^\n]{1,2000}?(?<!`)\1(?!`)/y;
/** Where a call with no marks may start: at a line's start, and some kinds after a sentence. */
const PLAIN_START =
  /(?<=^[ \t]{0,8})(?:[{[]|READ:|EDIT:|\*{0,2}Action[*:]|✿FUNCTION|(?:>>>)?[\w.]{1,80}(?:\(|\r?\n\{))|(?<=^[ \t]{0,8}|[:.!] ?)(?:\[?\{|<[a-z]|\w{1,80}(?:\[ARGS\]| ?\{|\s?<arg_key>))|(?<=^Action: )\w/my;
/** What may turn out to be markup once more has come. */
const HALF_MARKUP =
  /(?:<\|channel\|>[^\n{]*|<[^\s>]*|\[[A-Z_]*|`+|(?<=^|\n)(?:```\w*\s*)?(?:\[?\s*\{[^}]{0,40}|\[\w*|READ|EDIT)|```\w*\s*)$/;

const CALL_STARTS = [
  WRAPPER,
  PLAIN_START,
  ...Object.values(FORMATS).flatMap((f) => (f.kind === 'marked' ? f.opens : [])),
];
const anyOf = (patterns: RegExp[], flags: string) => new RegExp(patterns.map(({ source }) => source).join('|'), flags);
const CALL_START = anyOf([...CALL_STARTS, /```/], 'my');
const LANDMARKS = [THINKING, LONE_THINKING_END, CONTROL, INVENTED_RESULT, ...CALL_STARTS, /`|~~~/];
const LANDMARK = anyOf(LANDMARKS, 'gm');
const MARKED_LANDMARK = anyOf(
  LANDMARKS.filter((pattern) => pattern !== PLAIN_START),
  'gm',
);
/** This runs on the page. After so many places that only looked like a call, the reply is data, and calls need marks. */
const MOST_FALSE_STARTS = 1000;

export function splitReply(written: string, request: Pick<ModelRequest, 'tools' | 'isTool'>, ending: Ending): Split {
  const offered = new Map(request.tools.map((spec) => [normalToolName(spec.name), spec]));
  const rules: Rules = {
    whole: ending === 'whole',
    isTool: request.isTool,
    isSurelyTool: (name) => (name.includes('_') ? request.isTool(name) : offered.get(name)?.name === name),
    parametersOf: (name) => Object.keys(offered.get(normalToolName(name))?.parameters.properties ?? {}),
  };
  const cursor = new Cursor(written);
  const split: Split = { text: '', thinking: '', calls: [] };
  /** The prose since the last call. */
  let lead = '';
  let exampleEnd = -1;
  /** The prose has named an opening tag, so a closing one is its partner. */
  let namesThinking = false;
  const inSentence = () => /[\p{L},] $/u.test(lead.slice(-3));
  const thinkingEnds = [...written.matchAll(new RegExp(THINKING_END))].filter((end) => !isQuoted(written, end));
  let nextEnd = 0;
  const endAfter = (at: number) => {
    while ((thinkingEnds[nextEnd]?.index ?? at) < at) nextEnd++;
    return thinkingEnds[nextEnd];
  };
  const keep = (end: number) => {
    const prose = written.slice(cursor.at, end);
    split.text += prose;
    lead = (lead + prose).slice(-400);
    cursor.at = end;
  };

  let falseStarts = 0;
  const nextLandmark = () => cursor.peek(falseStarts < MOST_FALSE_STARTS ? LANDMARK : MARKED_LANDMARK);

  for (let found = nextLandmark(); found; found = nextLandmark()) {
    keep(found.index);
    if (cursor.take(CONTROL)) continue;
    const opening = cursor.peek(THINKING);
    const end = endAfter(cursor.at);
    if (split.calls.length && cursor.peek(INVENTED_RESULT)) cursor.at = written.length;
    else if (opening && opensThinking(written, opening, lead, end)) {
      split.thinking += written.slice(cursor.at + opening[0].length, end?.index);
      cursor.at = end ? end.index + end[0].length : written.length;
    } else if (
      !split.thinking &&
      !namesThinking &&
      end?.index === cursor.at &&
      !inSentence() &&
      cursor.take(LONE_THINKING_END)
    ) {
      Object.assign(split, { text: '', thinking: written.slice(0, found.index), calls: [] });
      lead = '';
    } else {
      namesThinking ||= Boolean(opening);
      const run = request.tools.length && cursor.peek(CALL_START) ? readRun(written, cursor.at, rules) : undefined;
      if (!run || (!run.calls.length && run.unfinished === undefined)) {
        if (run) falseStarts++;
        keep(Math.max(endOfCode(written, cursor.at), run?.end ?? 0, cursor.at + 1));
      } else if (
        (exampleEnd >= 0 && !written.slice(exampleEnd, cursor.at).trim()) ||
        isExample(lead, written.slice(run.end, run.end + 400).split(LANDMARK, 1)[0] ?? '', run.marked)
      ) {
        keep(run.end);
        exampleEnd = run.end;
      } else {
        split.calls.push(...run.calls);
        split.unfinished = run.unfinished;
        cursor.at = run.end;
        lead = '';
        exampleEnd = -1;
      }
    }
  }
  keep(written.length);
  if (ending === 'streaming') split.text = split.text.slice(0, -100) + split.text.slice(-100).replace(HALF_MARKUP, '');
  return { ...split, text: split.text.replace(/^\s*\n/, '').trimEnd(), thinking: split.thinking.trim() };
}

/** Where the fenced block or code span that starts here ends. What it holds is quoted, whatever it looks like. */
function endOfCode(text: string, at: number): number {
  const cursor = new Cursor(text, at);
  const fence = cursor.take(FENCE)?.[1];
  if (fence) return cursor.take(new RegExp(`^[ \\t]*${fence}+[ \\t]*$`, 'gm')) ? cursor.at : text.length;
  if (!cursor.take(CODE_SPAN)) cursor.take(/`+/y);
  return cursor.at;
}
