// The life of one connection to an MCP server: connecting, following its tools, calling them, and coming back.
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { untilAborted } from '../../core/abort';
import { Failure, messageOf } from '../../core/failure';
import type { Runner } from '../native/runner';
import { redact } from '../web/redact';
import { type Calling, callTool } from './call';
import { explain, isSessionGone, isUnanswered, NeedsSignIn } from './explain';
import { httpLink } from './http';
import type { OpenLink } from './link';
import { type Credentials, type McpServer, type McpState, secretsOf } from './server';
import { Session } from './session';
import { Account } from './sign-in';
import { stdioLink } from './stdio';

const RETRY_SECONDS = [1, 2, 5, 10, 30, 60];

export type Surroundings = { runner: Runner; onChange(): void; onCredentials(credentials: Credentials): void };

type Current = { session: Session; ready: Promise<void> };

export class Connection {
  state: McpState = { kind: 'connecting' };
  /** The last list stays while the server is away: a call connects again. */
  tools: Tool[] = [];
  /** Only a server at an address has one. */
  readonly account?: Account;
  readonly #openLink: OpenLink;
  #current?: Current;
  #retries = 0;
  #retry?: ReturnType<typeof setTimeout>;
  #closed = false;

  constructor(
    readonly server: McpServer,
    private readonly surroundings: Surroundings,
  ) {
    if ('argv' in server) {
      this.#openLink = (onLost) => stdioLink(server, surroundings.runner, onLost);
      return;
    }
    const account = new Account(server.url, server.credentials, surroundings.onCredentials);
    this.account = account;
    this.#openLink = (onLost) => httpLink(server, account, onLost);
  }

  /** Removes the server's own keys from what it says. */
  hide = (text: string): string => redact(text, secretsOf({ ...this.server, credentials: this.account?.credentials }));

  /** Starts a new session, and resolves when `state` tells how it went. */
  async connect(): Promise<void> {
    if (this.#closed) return;
    this.#retries = 0;
    await this.#begin().ready.catch(() => {});
  }

  /** As they are stored. Another tab may have renewed them, or the person may have signed in there, or out. */
  async useCredentials(credentials: Credentials | undefined): Promise<void> {
    if (!this.account) return;
    const wasSignedIn = Boolean(this.account.credentials);
    this.account.credentials = credentials;
    if (wasSignedIn !== Boolean(credentials)) await this.connect();
  }

  /** Resolves to the page on which the person signs in. Once they have, it connects by itself. */
  async signIn(redirectUrl: string): Promise<string | undefined> {
    const signingIn = await this.account?.signIn(redirectUrl);
    signingIn?.done.then(
      () => this.connect(),
      (error) => this.#show({ kind: 'failed', message: messageOf(error), retrying: false, canSignIn: true }),
    );
    return signingIn?.page;
  }

  async call(tool: Tool, input: Record<string, unknown>, calling: Calling, mayRepeat = true): Promise<CallToolResult> {
    if (this.#closed) throw new Failure('not_found', `The MCP server ${this.server.name} was switched off or changed.`);
    const { session, ready } = this.#current ?? this.#begin();
    await ready;
    session.calls++;
    try {
      return await untilAborted(callTool(await session.client, tool, input, calling), session.signal);
    } catch (error) {
      calling.signal.throwIfAborted();
      // A task may have been started before its session went.
      if (mayRepeat && isSessionGone(error) && tool.execution?.taskSupport !== 'required') {
        if (this.#current?.session === session) this.#begin();
        return this.call(tool, input, calling, false);
      }
      const failure = explain(error, this.hide);
      if (failure instanceof NeedsSignIn) this.#lose(session, failure);
      else if (session.signal.aborted || isUnanswered(error)) {
        throw new Failure('lost', `${this.hide(failure.message)} The call may or may not have been carried out.`);
      }
      throw failure;
    } finally {
      session.calls--;
    }
  }

  close(): void {
    this.#closed = true;
    this.account?.close();
    this.#end(new Failure('cancelled', 'The server was switched off or changed.'));
  }

  #begin(): Current {
    this.#end(new Failure('unknown', 'The connection was started anew.'));
    let listing = Promise.resolve();
    let isListDue = false;
    const listAgain = () => {
      isListDue = false;
      return this.#list(session);
    };
    const session: Session = new Session(this.#openLink, {
      onLost: (failure) => this.#lose(session, failure),
      onToolsChanged() {
        if (isListDue) return;
        isListDue = true;
        // A list that could not be fetched leaves the last one; the session finds out whether the server is gone.
        listing = listing
          .then(() => ready)
          .then(listAgain)
          .catch(() => {});
      },
    });
    const open = async () => {
      await this.#list(session);
      const { name = 'the server', version = '' } = (await session.client).getServerVersion() ?? {};
      session.signal.throwIfAborted();
      this.#retries = 0;
      this.#show({ kind: 'connected', software: this.hide(`${name} ${version}`.trim()) });
    };
    const ready: Promise<void> = open().catch((error) => {
      const failure = explain(error, this.hide);
      this.#lose(session, failure);
      throw new Failure(failure.type, this.hide(failure.message));
    });
    ready.catch(() => {});
    this.#current = { session, ready };
    this.#show({ kind: 'connecting' });
    return this.#current;
  }

  async #list(session: Session): Promise<void> {
    const tools = await session.listTools();
    if (session.signal.aborted) return;
    this.tools = tools;
    this.surroundings.onChange();
  }

  #lose(session: Session, failure: Failure): void {
    if (this.#current?.session !== session) return;
    this.#end(failure);
    const seconds = ['unknown', 'timeout', 'too_large'].includes(failure.type) && RETRY_SECONDS[this.#retries++];
    if (seconds) this.#retry = setTimeout(() => this.#begin(), seconds * 1000);
    const canSignIn = failure instanceof NeedsSignIn || undefined;
    this.#show({ kind: 'failed', message: this.hide(failure.message), retrying: Boolean(seconds), canSignIn });
  }

  #end(reason: Failure): void {
    clearTimeout(this.#retry);
    const ending = this.#current;
    this.#current = undefined;
    ending?.session.end(reason);
  }

  #show(state: McpState): void {
    this.state = state;
    this.surroundings.onChange();
  }
}
