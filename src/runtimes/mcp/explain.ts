// What the SDK's errors mean, and what to tell the person of them.
import {
  InsufficientScopeError,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { Failure, messageOf } from '../../core/failure';
import { formatSize } from '../../core/format';
import { NoReply } from '../web/request';
import { LARGEST_REPLY } from './link';

export const LOST = 'The connection to the server was lost.';

/** Stands in for the answer to a call whose stream ended without one. */
export const STREAM_ENDED = { code: -32_000, message: LOST };

export const tooLarge = (): Failure =>
  new Failure('too_large', `The reply is over ${formatSize(LARGEST_REPLY)}. Ask for less.`);

/** The server has refused a request for want of a sign-in, or of a wider one. */
export class NeedsSignIn extends Failure {
  constructor(message: string) {
    super('permission', message);
  }
}

export const isTimeout = (error: unknown): boolean =>
  error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** The request may have reached the server, but no answer came back. */
export const isUnanswered = (error: unknown): boolean =>
  error instanceof NoReply ||
  // A body that breaks off.
  error instanceof TypeError ||
  isTimeout(error) ||
  (error instanceof SdkHttpError && (error.status === 502 || error.status === 504)) ||
  (error instanceof ProtocolError && error.message.endsWith(LOST));

/** The server no longer knows the session, so it has not carried out the request. */
export const isSessionGone = (error: unknown): boolean =>
  error instanceof SdkHttpError &&
  (error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message)));

/** `hide` removes secrets, before the message is shortened. */
export function explain(error: unknown, hide: (text: string) => string): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof SdkError && error.cause instanceof Failure) return error.cause;
  if (error instanceof UnauthorizedError)
    return new NeedsSignIn('The sign-in has ended. Sign in again in Settings, under MCP servers.');
  if (error instanceof InsufficientScopeError) {
    return new NeedsSignIn(
      'The server wants more access than it was granted. Sign in again in Settings, under MCP servers.',
    );
  }
  if (isTimeout(error)) return new Failure('timeout', 'The server did not answer in time.');
  const said = hide(messageOf(error))
    .replace(/^(Error POSTing to endpoint: |MCP error -?\d+: )+/, '')
    .slice(0, 2000);
  if (error instanceof ProtocolError) {
    return new Failure(error.code === ProtocolErrorCode.InvalidParams ? 'invalid' : 'unknown', said);
  }
  const isPage = error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent;
  const status = error instanceof SdkHttpError ? error.status : undefined;
  if (isPage || status === 404 || status === 405) {
    return new Failure('not_found', 'No Streamable HTTP server answers at this address. It usually ends in /mcp.');
  }
  if (status === 401) {
    return new NeedsSignIn('The server answered 401. Check its headers, or sign in, in Settings, under MCP servers.');
  }
  if (status === 403)
    return new Failure('permission', 'The server answered 403. Check its headers in Settings, under MCP servers.');
  const cure = isSessionGone(error) ? ' It must list Mcp-Session-Id in Access-Control-Expose-Headers.' : '';
  return new Failure('unknown', status ? `The server answered ${status}: ${said.slice(0, 300)}${cure}` : said);
}
