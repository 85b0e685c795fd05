// One session with an MCP server, in whichever revision of the protocol the server speaks.
import { Client, ProtocolError, SdkHttpError, type Tool } from '@modelcontextprotocol/client';
import { untilAborted } from '../../core/abort';
import { Failure } from '../../core/failure';
import { isTimeout, LOST } from './explain';
import type { Link, OpenLink } from './link';

const PROMPTLY = { timeout: 20_000 };
const MOST_TOOLS = 1000;
/** A server with no stream open gives no sign of its end, so it is asked this often. */
const PULSE_MS = 15_000;
const FAREWELL_MS = 1000;

/** The first without `initialize` and sessions. */
const STATELESS = '2026-07-28';

export type SessionEvents = { onLost(failure: Failure): void; onToolsChanged(): void };

export class Session {
  /** Resolves once the server has answered. Rejects with the SDK's error, or with the reason for the session's end. */
  readonly client: Promise<Client>;
  /** Calls under way. A server that is busy with one may be slow to answer anything else. */
  calls = 0;
  readonly #ending = new AbortController();
  #link?: Link;
  #pulse?: ReturnType<typeof setInterval>;
  #isChecking = false;

  constructor(
    private readonly openLink: OpenLink,
    private readonly events: SessionEvents,
  ) {
    this.client = untilAborted(this.#open(), this.#ending.signal);
  }

  /** Fires, with a `Failure`, when it ends. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** Not through `listTools`, which would compile the server's output schemas, patterns and all, in this thread. */
  async listTools(): Promise<Tool[]> {
    const client = await this.client;
    const tools: Tool[] = [];
    const cursors = new Set<string | undefined>();
    let cursor: string | undefined;
    while (
      client.getServerCapabilities()?.tools &&
      !cursors.has(cursor) &&
      Math.max(tools.length, cursors.size) < MOST_TOOLS
    ) {
      cursors.add(cursor);
      const page = await client.request({ method: 'tools/list', params: { cursor } }, PROMPTLY);
      tools.push(...page.tools.slice(0, MOST_TOOLS - tools.length));
      cursor = page.nextCursor;
    }
    return tools;
  }

  end(reason: Failure): void {
    this.#ending.abort(reason);
    clearInterval(this.#pulse);
    const link = this.#link;
    // A courtesy that frees the server's memory; a server that is gone or slow is not waited for.
    const farewell = link?.farewell?.().catch(() => {});
    void Promise.race([farewell, new Promise((resolve) => setTimeout(resolve, FAREWELL_MS))]).then(() =>
      link?.transport.close(),
    );
  }

  /**
   * `initialize` goes first. A newer server must refuse it cleanly, whereas an older one may answer the newer opening by
   * ending, by silence, or by a CORS error for its headers.
   */
  async #open(): Promise<Client> {
    const client = await this.#connect('legacy').catch((refusal) => {
      const wasRefused =
        refusal instanceof ProtocolError || (refusal instanceof SdkHttpError && [400, 404].includes(refusal.status));
      if (!wasRefused || this.signal.aborted) throw refusal;
      return this.#connect({ pin: STATELESS }).catch((error) => {
        throw refusal.message.includes(STATELESS) || /protocol version/i.test(refusal.message) ? error : refusal;
      });
    });
    this.signal.throwIfAborted();
    // The SDK reports harmless trouble and a dead server alike. An answer that nobody waits for shows a live one.
    client.onerror = ({ message }) => message.includes('unknown message ID') || this.#check(client);
    this.#pulse = setInterval(() => this.#check(client), PULSE_MS);
    return client;
  }

  async #connect(mode: 'legacy' | { pin: string }): Promise<Client> {
    const tools = { autoRefresh: false, debounceMs: 0, onChanged: this.events.onToolsChanged };
    const client = new Client(
      { name: 'lathe', version: '1' },
      { versionNegotiation: { mode }, listChanged: { tools } },
    );
    this.#link = this.openLink(this.events.onLost);
    await client.connect(this.#link.transport, { timeout: this.#link.patience });
    // Some older servers send this without having said that they would.
    client.setNotificationHandler('notifications/tools/list_changed', this.events.onToolsChanged);
    return client;
  }

  async #check(client: Client): Promise<void> {
    if (this.#isChecking || this.signal.aborted) return;
    this.#isChecking = true;
    const asking = client.getProtocolEra() === 'modern' ? client.discover(PROMPTLY) : client.ping(PROMPTLY);
    await asking.catch((error) => {
      const isAlive =
        error instanceof ProtocolError || (error instanceof SdkHttpError && [405, 429].includes(error.status));
      if (!isAlive && !(isTimeout(error) && this.calls)) this.events.onLost(new Failure('unknown', LOST));
    });
    this.#isChecking = false;
  }
}
