// What a model is told when its reply is neither an answer nor a step, and what the person is told if it stays so.
import type { ModelReply } from '../core/model';
import type { Mode } from '../core/modes';

/** `withoutThinking` is for the next request. */
export type Nudge = { forModel: string; givingUp: string; withoutThinking?: boolean };

/** Servers leave earlier thinking out of a request, so this many characters of its end go back in the nudge. */
const THOUGHTS_KEPT = 2000;

const EMPTY: Nudge = {
  forModel: 'Your reply was empty. Call a tool, outside your thinking, or answer the user in words.',
  givingUp: 'The model gave an empty reply three times. Ask in other words, or try a larger model.',
};

const CUT_OFF: Nudge = {
  forModel:
    'Your reply was cut off by the token limit. Go on from where it stopped. If you were writing a call, it did not run: send it again in smaller pieces.',
  givingUp: "The model's reply was cut off three times in a row. Raise its longest reply in Settings, or ask for less.",
};

const REPETITION: Nudge = {
  forModel:
    'Your reply kept repeating itself, so it was ended. A call that you were writing did not run. Take the next step now, or answer briefly.',
  givingUp:
    'The model kept repeating itself in three replies. Raise its temperature in Settings, or try a larger model.',
  withoutThinking: true,
};

const ANNOUNCED: Nudge = {
  forModel: 'You announced a step, but made no call. Make it now. If the work is done, say so in one line.',
  givingUp: 'The model announced a step three times without taking it. Continue, or try a larger model.',
};

const cutThinking = (thinking: string): Nudge => ({
  forModel: `Your thinking ran too long and was cut off. It ended:\n${thinking.slice(-THOUGHTS_KEPT).toWellFormed()}\n\nThink no further. Call a tool or answer now.`,
  givingUp:
    'The model thought three times without getting to an answer. Change its Thinking or raise its longest reply in Settings.',
  withoutThinking: true,
});

/** Undefined for a reply that needs none. */
export function nudgeFor({ text, thinking, calls, cutOff, runaway }: ModelReply, mode: Mode): Nudge | undefined {
  const isBlank = !text.trim() && !calls.length;
  if (runaway === 'repetition') return REPETITION;
  if (cutOff) return isBlank && thinking.trim() ? cutThinking(thinking) : CUT_OFF;
  if (isBlank) return EMPTY;
  return !calls.length && announcesStep(text, mode) ? ANNOUNCED : undefined;
}

const LOOKING = 'read|open|look|check|search|grep|find|list|inspect|examine|explore|review|investigate|verify|see|view';
const DOING =
  'run|rerun|test|try|edit|update|change|modify|fix|add|create|write|make|apply|implement|remove|delete|rename|move|replace|refactor|install|commit|call|use|do|proceed|continue';
const INTENT =
  "(?:let me|let's|let us|I'll|I will|I shall|I'm going to|I am going to|I need to|I'm about to|(?:my|the) next step is to)";
const FILLER = '(?:(?:now|next|first|also|then|just|quickly|go ahead and|(?:start|begin) (?:by|with)|take a|have a) )*';
const LOOKS = new RegExp(`\\b${INTENT} ${FILLER}(?:${LOOKING})(?:ing)?\\b`, 'i');
const DOES = new RegExp(`\\b${INTENT} ${FILLER}(?:${DOING}|running|adding|creating|updating|writing|fixing)\\b`, 'i');
/** An offer, or a promise for later, leaves the next move to the person. */
const WAITS = /\?|\b(?:you|your|once|unless|next time|from now on|in (?:the )?future|going forward|instead)\b/i;

/** A closing colon counts in any language, and a closing sentence in English. A plan may end in what will be changed. */
function announcesStep(text: string, mode: Mode): boolean {
  const lastLine = text.trimEnd().slice(-400).split('\n').at(-1) ?? '';
  const plain = lastLine.replace(/[*_]+/g, '').replaceAll('’', "'");
  if (/[:：]$/.test(plain)) return true;
  const sentence = plain.split(/(?<=[.!?])\s+/).at(-1) ?? '';
  if (/^\s*(?:[->|]|\d+[.)] )/.test(plain) || WAITS.test(sentence)) return false;
  return LOOKS.test(sentence) || (mode === 'agent' && DOES.test(sentence));
}
