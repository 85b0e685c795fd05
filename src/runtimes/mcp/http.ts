// The way to an MCP server at an address: Streamable HTTP, with no cookies, no redirects and a limit on replies.
import { isJSONRPCRequest, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Failure } from '../../core/failure';
import { ANONYMOUS, isRedirect, NoReply, Redirected } from '../web/request';
import { STREAM_ENDED, tooLarge } from './explain';
import { LARGEST_REPLY, type Link } from './link';
import type { Address } from './server';
import type { Account } from './sign-in';

/** Redirects are never followed, since the headers would go along. */
export function httpLink(
  { url: address, headers }: Address,
  account: Account,
  onLost: (failure: Failure) => void,
): Link {
  const url = new URL(address);
  const transport = new AnsweringTransport(url, {
    requestInit: { headers },
    authProvider: account.bearer(),
    async fetch(_, init) {
      const response = await fetch(url, { ...init, ...ANONYMOUS, cache: 'no-store', redirect: 'manual' }).catch(() => {
        throw new NoReply(url);
      });
      if (isRedirect(response)) throw new Redirected(url);
      account.noteChallenge(response);
      const isReply = init?.method === 'POST' && response.status === 200;
      return isReply ? new Response(response.body?.pipeThrough(limited(onLost)), response) : response;
    },
  });
  return { transport, patience: 20_000, farewell: () => transport.terminateSession() };
}

/** The SDK goes on waiting for a call whose stream has ended. This ends the call; one that was answered takes no notice. */
class AnsweringTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || message.method !== 'tools/call') return super.send(message, options);
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: STREAM_ENDED });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

function limited(onLost: (failure: Failure) => void): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size <= LARGEST_REPLY) return controller.enqueue(chunk);
      onLost(tooLarge());
      controller.error(tooLarge());
    },
  });
}
