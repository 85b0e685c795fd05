// An MCP server as the person set it up, and its state as Settings shows it.
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/client';

/** What signing in gave. `redirectUrl` is the one that the client was registered with. */
export type Credentials = { redirectUrl: string; client?: OAuthClientInformationMixed; tokens?: OAuthTokens };

export type Address = { url: string; headers: Record<string, string>; credentials?: Credentials };

/** A server that the runner starts in the folder, and that speaks on its standard streams. */
export type Program = { argv: string[]; env: Record<string, string> };

export type Reach = Address | Program;

export type McpServer = Reach & {
  /** Letters, digits and hyphens. It leads the names of the server's tools. */
  name: string;
  on: boolean;
  /** The tools that are switched off, by the server's names for them. */
  off: string[];
};

export type McpState =
  | { kind: 'connecting' }
  | { kind: 'connected'; software: string }
  | { kind: 'failed'; message: string; retrying: boolean; canSignIn?: boolean };

export type McpStatus = { state: McpState; tools: { name: string; description: string; fault?: string }[] };

/** What a permission is given for. It may hold a key. */
export const identityOf = (reach: Reach): string =>
  'argv' in reach ? JSON.stringify([reach.argv, reach.env]) : reach.url;

const SECRET_NAME = /auth|key|token|secret|pass|credential/i;

/** The values in a server's headers and query. One that is short and not named like a key would hide ordinary words. */
export function secretsOf(reach: Reach): string[] {
  return namedValuesOf(reach).flatMap(([name, value]) =>
    [value, value.replace(/^(Bearer|Basic|Token) +/i, '')].filter(
      ({ length }) => length >= (SECRET_NAME.test(name) ? 4 : 8),
    ),
  );
}

function namedValuesOf(reach: Reach): [string, string][] {
  // Most variables are folders and switches, which a result may well name.
  if ('argv' in reach)
    return Object.entries(reach.env).filter((pair) => SECRET_NAME.test(pair[0]) || /:\/\/\S+@/.test(pair[1]));
  const { access_token = '', refresh_token = '' } = reach.credentials?.tokens ?? {};
  return [...Object.entries({ ...reach.headers, access_token, refresh_token }), ...new URL(reach.url).searchParams];
}
