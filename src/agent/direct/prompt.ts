// What a model that works directly is sent, rebuilt from the messages. All that is fixed comes first, so a server
// reads it once. A retry is a new request on the files as they now are: shown its own answer, a small model repeats it.
import { callsIn, type Message, type UserMessage } from '../../core/chat';
import { type Excerpt, excerptsIn, NOTHING_FOUND, printExcerpt } from '../../core/direct/excerpt';
import { type Wish, wishOf } from '../../core/direct/wish';
import type { ModelRequest, PromptMessage } from '../../core/model';
import type { Mode } from '../../core/modes';
import type { Path } from '../../core/path';
import { briefingOf } from '../prompt';

export const SHOW_FILES = 'show_files';

const SYSTEM = `You change the files of the user's project. You are shown files, and then a request.
To change or create a file, write its path, and below it the new content in a code fence. Write only the files that must change. Change only what the request needs, and copy every other line exactly. Add no comments and no explanation.
Other actions, each on a line of its own:
DELETE path
MOVE path new-path
READ path
Answer a question in a few plain words.`;

const example = (path: string, text: string) => printExcerpt({ path: path as Path, text });
const brew = (ending: string) => `MINUTES = 4\n\ndef brew(kind):\n    return f"{kind} tea"${ending}\n`;
const POT = 'from tea import brew\n\nprint(brew("green"))\n';

/** One worked exchange holds a small model to the form better than any rule. */
const EXAMPLE: PromptMessage[] = [
  {
    role: 'user',
    text: `${example('app/tea.py', brew(''))}\n\n${example('app/pot.py', POT)}\n\nRequest: Have brew give its text in upper case.`,
  },
  { role: 'assistant', text: example('app/tea.py', brew('.upper()')), calls: [] },
];

export const isFromExample = (path: string | undefined): boolean => /^app\/(tea|pot)\.py$/.test(path ?? '');

/** In characters. */
const EARLIER = { all: 1600, each: 500 };

/** The person's latest message, which is the one being worked on, and all that came before it. */
export function instructionIn(messages: readonly Message[]): { message?: UserMessage; earlier: Message[] } {
  const index = messages.findLastIndex(({ role }) => role === 'user');
  const message = messages[index];
  return { message: message?.role === 'user' ? message : undefined, earlier: messages.slice(0, Math.max(0, index)) };
}

export function wishIn(text: string, mode: Mode): Wish {
  const wish = wishOf(text);
  return mode === 'agent' ? wish : { ...wish, kind: 'question' };
}

/** The files of the latest `show_files`, the request, and the notes since: what the checks found. */
export function directRequest(messages: readonly Message[], mode: Mode): ModelRequest {
  const { message, earlier } = instructionIn(messages);
  const showingAt = messages.findLastIndex((one) => callsIn([one]).some(({ tool }) => tool === SHOW_FILES));
  const [showing] = callsIn(messages.slice(showingAt, showingAt + 1));
  const shown = showing?.state === 'done' && showing.result !== NOTHING_FOUND ? (showing.result ?? '') : '';
  const excerpts = excerptsIn(shown);
  const attachments = (message?.attachments ?? []).filter(
    ({ label }) => !excerpts.some(({ path }) => label.startsWith(`@${path}`)),
  );
  const notes = messages.slice(showingAt).flatMap((one) => (one.role === 'note' && one.forModel) || []);
  const parts = [
    briefingOf(messages)?.instructions,
    earlierIn(earlier),
    shown,
    ...attachments.map(({ label, text }) => `${label}:\n${text}`),
    [`Request: ${message?.text ?? ''}`, ...notes, ...adviceFor(wishIn(message?.text ?? '', mode), excerpts)].join('\n'),
  ];
  const text = parts.filter(Boolean).join('\n\n').toWellFormed();
  const images = message?.images.length ? message.images : undefined;
  return {
    system: SYSTEM,
    messages: [...EXAMPLE, { role: 'user', text, images }],
    tools: [],
    isTool: () => false,
    temperature: 0,
  };
}

/** Short advice at the step that needs it does more than a long list of rules. */
function adviceFor(wish: Wish, excerpts: readonly Excerpt[]): string[] {
  if (wish.kind === 'question') return ['Answer in words, and write no file.'];
  const advice = [
    excerpts.some(({ range, readOnly }) => range && !readOnly) &&
      'Where only some lines are shown, write only those lines.',
    wish.repairs && 'First say in one sentence what is wrong. Then write the corrected file.',
    wish.runs && 'To run a command, write RUN and the command.',
  ];
  return advice.filter((line) => line !== false);
}

/** Earlier turns are told in a few lines. Their files are old, and a small model would copy from them. */
function earlierIn(messages: readonly Message[]): string {
  const lines: string[] = [];
  let room = EARLIER.all;
  for (const message of messages.toReversed()) {
    const line = lineFor(message).slice(0, EARLIER.each);
    room -= line.length;
    if (room < 0) break;
    if (line && line !== lines[0]) lines.unshift(line);
  }
  return lines.length ? `Earlier in this chat:\n${lines.join('\n')}` : '';
}

function lineFor(message: Message): string {
  if (message.role === 'user') return `User: ${message.text}`;
  if (message.role === 'compaction') return message.summary;
  if (message.role === 'note')
    return /^(The user|But the user|Your drafted)/.test(message.forModel ?? '') ? (message.forModel ?? '') : '';
  if (message.role !== 'assistant') return '';
  const changed = pathsChangedIn([message]);
  if (changed.length) return `You changed ${changed.join(', ')}.`;
  return message.calls.length || !message.text ? '' : `You: ${message.text}`;
}

export const pathsChangedIn = (messages: readonly Message[]): Path[] => [
  ...new Set(callsIn(messages).flatMap(({ output }) => output?.changes.map(({ path }) => path) ?? [])),
];
