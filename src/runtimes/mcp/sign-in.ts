// OAuth for one MCP server, through the SDK. No sign-in service is contacted before the person asks to sign in.
import {
  type AuthProvider,
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { Failure, messageOf } from '../../core/failure';
import { ANONYMOUS } from '../web/request';
import type { Credentials } from './server';

/** public/signed-in.html posts here the query with which the person came back. */
const CHANNEL = 'lathe/sign-in';
const PATIENCE_MS = 30_000;

/** Without the server's own headers, which are not for its sign-in service. */
const fetchFn = (url: string | URL, init?: RequestInit) =>
  fetch(url, { ...init, ...ANONYMOUS, signal: AbortSignal.timeout(PATIENCE_MS) });

/** `page` is where the person signs in, and `done` resolves once they have. It stays pending if they never come back. */
export type SignIn = { page: string; done: Promise<void> };

export class Account {
  #challenge: { scope?: string; resourceMetadataUrl?: URL } = {};
  #renewal?: Promise<void>;
  #returns?: BroadcastChannel;

  constructor(
    private readonly serverUrl: string,
    public credentials: Credentials | undefined,
    private readonly onChange: (credentials: Credentials) => void,
  ) {}

  /** A refusal says where to sign in, and for what. */
  noteChallenge(response: Response): void {
    if (response.status === 401 || response.status === 403) this.#challenge = extractWWWAuthenticateParams(response);
  }

  /** For the transport. Undefined unless the person is signed in. */
  bearer(): AuthProvider | undefined {
    if (!this.credentials?.tokens) return undefined;
    return {
      token: async () => this.credentials?.tokens?.access_token,
      // A refresh token may be good for one use, so requests that are refused together share one renewal.
      onUnauthorized: () => {
        this.#renewal ??= this.#renew().finally(() => {
          this.#renewal = undefined;
        });
        return this.#renewal;
      },
    };
  }

  /** Replaces any sign-in that is under way. */
  async signIn(redirectUrl: string): Promise<SignIn> {
    this.close();
    const known = this.credentials?.redirectUrl === redirectUrl ? this.credentials : undefined;
    const { provider, flow } = providerFor({ redirectUrl, client: known?.client });
    const scope = computeScopeUnion(known?.tokens?.scope, this.#challenge.scope);
    const options = { ...this.#options(), scope };
    await auth(provider, options).catch(refuse);
    if (!flow.page || !/^https?:$/.test(flow.page.protocol)) return refuse('Its sign-in page is not a web address.');
    const finish = async (query: URLSearchParams) => {
      const authorizationCode = query.get('code') || refuse(query.get('error_description') ?? query.get('error'));
      await auth(provider, { ...options, authorizationCode, iss: query.get('iss') ?? undefined }).catch(refuse);
      this.#keep(flow.credentials);
    };
    return { page: flow.page.href, done: this.#awaitReturn(flow.state).then(finish) };
  }

  close(): void {
    this.#returns?.close();
  }

  #awaitReturn(state: string): Promise<URLSearchParams> {
    this.close();
    const returns = new BroadcastChannel(CHANNEL);
    this.#returns = returns;
    return new Promise((resolve) => {
      returns.onmessage = ({ data }: MessageEvent<string>) => {
        const query = new URLSearchParams(data);
        if (query.get('state') !== state) return;
        returns.close();
        resolve(query);
      };
    });
  }

  async #renew(): Promise<void> {
    if (!this.credentials?.tokens?.refresh_token) throw new UnauthorizedError();
    const { provider, flow } = providerFor(this.credentials);
    if ((await auth(provider, this.#options())) !== 'AUTHORIZED') throw new UnauthorizedError();
    this.#keep(flow.credentials);
  }

  #options() {
    return { serverUrl: this.serverUrl, resourceMetadataUrl: this.#challenge.resourceMetadataUrl, fetchFn };
  }

  #keep(credentials: Credentials): void {
    this.credentials = credentials;
    this.onChange(credentials);
  }
}

function refuse(cause: unknown): never {
  const said =
    cause instanceof TypeError ? 'Its sign-in service is unreachable, or refuses web pages (CORS).' : messageOf(cause);
  throw new Failure(
    'permission',
    `The sign-in failed: ${said.slice(0, 300)}\nIf the server gives out keys, put one in its headers.`,
  );
}

/** The SDK keeps all that it learns in `flow`, which is a copy, so a flow that fails changes nothing. */
function providerFor(given: Credentials) {
  const flow: { credentials: Credentials; state: string; page?: URL } = {
    credentials: { ...given },
    state: crypto.randomUUID(),
  };
  const { credentials } = flow;
  let verifier = '';
  let discovery: OAuthDiscoveryState | undefined;
  const provider: OAuthClientProvider = {
    redirectUrl: credentials.redirectUrl,
    clientMetadata: {
      client_name: 'Lathe',
      redirect_uris: [credentials.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => flow.state,
    clientInformation: () => credentials.client,
    saveClientInformation(client) {
      credentials.client = client;
    },
    tokens: () => credentials.tokens,
    saveTokens(tokens) {
      credentials.tokens = tokens;
    },
    invalidateCredentials(what) {
      if (what === 'client' || what === 'tokens') credentials[what] = undefined;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(saved) {
      verifier = saved;
    },
    discoveryState: () => discovery,
    saveDiscoveryState(saved) {
      discovery = saved;
    },
    redirectToAuthorization(page) {
      flow.page = page;
    },
  };
  return { provider, flow };
}
