// The terminal panel's state: its tabs, what each shows, and the person's own prompts.
import { proxy } from 'comlink';
import { create } from 'zustand';
import { MOUNT, nameOf } from '../../core/path';
import type { Summary } from '../../tools/terminal/terminal';
import type { News } from '../../tools/terminal/terminals';
import { sets } from '../executor';
import { keptForFolder } from '../kept';
import { report } from '../notices';
import { onSetAside, rejectReview } from '../review/waiting';
import { completed, EMPTY, edit, type Prompt, wordAt } from './prompt';

export type { Summary };

/** Where one terminal is drawn. */
export interface Screen {
  write(text: string): void;
  /** Draws the prompt in place of the one drawn last, unless something was written since. */
  drawPrompt(beforeCursor: string, afterCursor: string): void;
  clear(): void;
  dispose(): void;
}

const MOST_REMEMBERED = 500;
const MOST_LISTED = 200;

export const useTerminals = create<{ terminals: Summary[]; active: string | null }>(() => ({
  terminals: [],
  active: null,
}));

const useHistory = keptForFolder<{ lines: string[] }>('terminal-history', { lines: [] });
const api = sets.terminal;
const screens = new Map<string, Screen>();
/** For each of the person's terminals that is waiting for a command. */
const prompts = new Map<string, Prompt>();
/** Keys that were pressed while a command ran. Its review may be set aside for long, and then none are kept. */
const typedAhead = new Map<string, string[]>();
let connected: Promise<void> | undefined;

const summaryOf = (id: string) => useTerminals.getState().terminals.find((terminal) => terminal.id === id);

onSetAside((id) => {
  const waiting = useTerminals.getState().terminals.find(({ reviewId }) => reviewId === id);
  if (waiting) typedAhead.delete(waiting.id);
});

/** Called when the panel opens. With no terminal to show, it opens one for the person. */
export function connect(openScreen: (terminal: Summary) => Screen): void {
  const onNews = ({ terminals, printed }: News) => {
    for (const [id, screen] of screens) {
      if (terminals.some((terminal) => terminal.id === id)) continue;
      screen.dispose();
      for (const byId of [screens, prompts, typedAhead]) byId.delete(id);
    }
    for (const terminal of terminals) {
      if (!screens.has(terminal.id)) screens.set(terminal.id, openScreen(terminal));
      if (printed[terminal.id]) screens.get(terminal.id)?.write(printed[terminal.id] as string);
    }
    useTerminals.setState(({ active }) => ({
      terminals,
      active: active && screens.has(active) ? active : (terminals.at(-1)?.id ?? null),
    }));
  };
  connected ??= api.watch(proxy(onNews));
  const hasOwn = () => useTerminals.getState().terminals.some(({ kind }) => kind === 'person');
  connected.then(() => (hasOwn() ? undefined : openTerminal())).catch(report);
}

export const showTerminal = (active: string): void => useTerminals.setState({ active });

export async function openTerminal(): Promise<void> {
  const id = await api.open();
  showTerminal(id);
  show(id, EMPTY);
}

export const closeTerminal = (id: string): void => void api.close(id).catch(report);

/** For a command that has ended and waits for its review, this rejects its changes. */
export function stopCommand(id: string): void {
  const reviewId = summaryOf(id)?.reviewId;
  if (typedAhead.has(id)) typedAhead.set(id, []);
  if (reviewId) rejectReview(reviewId);
  else api.stop(id).catch(report);
}

export const selectText = (text: string): void => void api.select(text).catch(report);

export const isTyping = (id: string): boolean => Boolean(prompts.get(id)?.before || prompts.get(id)?.earlier);

/** `input` is one key or a paste. */
export function type(id: string, input: string): void {
  const prompt = prompts.get(id);
  const screen = screens.get(id);
  if (!prompt) {
    if (input === '\x03') stopCommand(id);
    else typedAhead.get(id)?.push(input);
  } else if (input === '\r') enter(id, leave(id, prompt)).catch(report);
  else if (input === '\t' && (prompt.before.trim() || !prompt.earlier)) complete(id, prompt).catch(report);
  else if (input === '\x03') {
    leave(id, prompt, '^C');
    show(id, EMPTY);
  } else {
    if (input === '\x0c') screen?.clear();
    show(id, edit(prompt, input, useHistory.getState().lines));
  }
}

/** Names come from the folder, so they may hold characters that a terminal would obey. */
const inert = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '?');

function show(id: string, prompt: Prompt): void {
  prompts.set(id, prompt);
  const sign = prompt.earlier ? '>' : `\x1b[36m${inert(summaryOf(id)?.cwd ?? MOUNT)}\x1b[0m $`;
  screens.get(id)?.drawPrompt(`${sign} ${inert(prompt.before)}`, inert(prompt.after));
}

/** Moves on to the next line, and returns all that was typed. */
function leave(id: string, { earlier = '', before, after }: Prompt, mark = ''): string {
  show(id, { earlier, before: before + after, after: '' });
  screens.get(id)?.write(`${mark}\n`);
  return earlier + before + after;
}

async function enter(id: string, text: string): Promise<void> {
  if (!text.trim()) return show(id, EMPTY);
  prompts.delete(id);
  const keys: string[] = [];
  typedAhead.set(id, keys);
  let next = EMPTY;
  try {
    const isUnfinished = await api.isUnfinished(text);
    // Stopping starts a new list of keys.
    if (typedAhead.get(id) !== keys) screens.get(id)?.write('^C\n');
    else if (isUnfinished) next = { ...EMPTY, earlier: `${text}\n` };
    else await run(id, text);
  } finally {
    const waiting = typedAhead.get(id) ?? [];
    typedAhead.delete(id);
    if (screens.has(id)) show(id, next);
    for (const input of waiting) type(id, input);
  }
}

async function run(id: string, text: string): Promise<void> {
  const older = useHistory.getState().lines.filter((old) => old !== text);
  const lines = /^\s*history\s+-c\s*$/.test(text) ? [] : [...older, text].slice(-MOST_REMEMBERED);
  useHistory.setState({ lines });
  if (text.trim() === 'exit') closeTerminal(id);
  else await api.run(id, text, lines);
}

async function complete(id: string, prompt: Prompt): Promise<void> {
  const { word, isCommand } = wordAt(prompt);
  const candidates = await api.complete(id, word, isCommand);
  if (prompts.get(id) !== prompt) return;
  const next = completed(prompt, candidates);
  if (next.before === prompt.before && candidates.length > 1) {
    leave(id, prompt);
    const names = candidates
      .slice(0, MOST_LISTED)
      .map((one) => (one.endsWith('/') ? `${nameOf(one.slice(0, -1))}/` : nameOf(one)));
    screens.get(id)?.write(`${inert(names.join('  '))}${candidates.length > MOST_LISTED ? '  …' : ''}\n`);
  }
  show(id, next);
}
