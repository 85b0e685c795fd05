// The terminals that are open, and the news of them for the panel.

import { Failure } from '../../core/failure';
import type { ShellState } from '../../runtimes/shell/protocol';
import type { Draft } from '../../workspace/draft';
import { type Kind, type Summary, Terminal } from './terminal';

/** `printed` is by terminal id. */
export type News = { terminals: Summary[]; printed: Record<string, string> };

const NEWS_INTERVAL_MS = 30;
const MOST_PRINTED_AT_ONCE = 200_000;

export class Terminals {
  /** What the person has selected in the panel. */
  selection = '';
  readonly #open = new Map<string, Terminal>();
  readonly #counts: Record<Kind, number> = { agent: 0, background: 0, person: 0 };
  #listener?: (news: News) => unknown;
  #printed: Record<string, string> = {};
  #timer?: ReturnType<typeof setTimeout>;

  /** Where a chat's commands run, unless they are in the background. */
  agentOf(draft: Draft): Terminal {
    return this.all('agent').find((one) => one.draft === draft) ?? this.add('agent', undefined, draft);
  }

  /** A chat's own terminals and the person's. */
  seenBy = (draft: Draft): Terminal[] => this.all().filter((one) => !one.draft || one.draft === draft);

  /** As `get`, for a chat's model: `agent` names its own terminal, and those of other chats are not found. */
  getFor(draft: Draft, id: string): Terminal {
    const seen = this.seenBy(draft);
    const found = seen.find((one) => one.id === id.trim() || (one.kind === 'agent' && id.trim() === 'agent'));
    if (found) return found;
    throw noSuchTerminal(id, seen);
  }

  all = (kind?: Kind): Terminal[] => [...this.#open.values()].filter((one) => !kind || one.kind === kind);

  add(kind: Kind, shell?: ShellState, draft?: Draft): Terminal {
    const count = ++this.#counts[kind];
    const id = { agent: count > 1 ? `agent-${count}` : 'agent', background: `${count}`, person: `user-${count}` }[kind];
    const terminal = new Terminal(id, kind, (printed) => this.#tell(id, printed), shell, draft);
    this.#open.set(id, terminal);
    this.#tell(id);
    return terminal;
  }

  get(id: string): Terminal {
    const found = this.#open.get(id.trim());
    if (found) return found;
    throw noSuchTerminal(id, this.all());
  }

  close(id: string): void {
    this.#open.get(id)?.stop('The terminal was closed.');
    this.#open.delete(id);
    this.#tell(id);
  }

  /** The first news holds all that has been printed so far. */
  watch(listener: (news: News) => unknown): Promise<void> {
    this.#listener = listener;
    this.#printed = Object.fromEntries(this.all().map(({ id, log }) => [id, log]));
    return this.flush();
  }

  /** Resolves when the listener has had all the news. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const news = { terminals: this.all().map(({ summary }) => summary), printed: this.#printed };
    this.#printed = {};
    await this.#listener?.(news);
  }

  #tell(id: string, printed = ''): void {
    if (!this.#listener) return;
    const waiting = (this.#printed[id] ?? '') + printed;
    this.#printed[id] = waiting.length > 2 * MOST_PRINTED_AT_ONCE ? waiting.slice(-MOST_PRINTED_AT_ONCE) : waiting;
    this.#timer ??= setTimeout(() => this.flush(), NEWS_INTERVAL_MS);
  }
}

function noSuchTerminal(id: string, open: Terminal[]): Failure {
  const known = open.length ? `The ids are: ${open.map((one) => one.id).join(', ')}.` : 'None is open.';
  return new Failure('not_found', `There is no terminal ${id}. ${known}`);
}

export const terminals = new Terminals();
