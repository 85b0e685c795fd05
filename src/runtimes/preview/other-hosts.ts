// Fetches from the hosts that the person has allowed previews to use. The frame itself can reach none.
import { Failure } from '../../core/failure';
import { landingWithin } from '../web/fence';
import { Redirected, request } from '../web/request';
import type { PageRequest } from './protocol';

export type Fetched = { url: string; status: number; body: Blob };

export class BlockedHost extends Failure {
  constructor(readonly host: string) {
    super('permission', `blocked until ${host} is allowed in the Preview panel`);
  }
}

export async function fetchFromOtherHost(asked: PageRequest, allowed: string[], signal: AbortSignal): Promise<Fetched> {
  const url = new URL(asked.url);
  if (!/^https?:$/.test(url.protocol)) throw new Failure('invalid', `a preview cannot load ${url.protocol} addresses`);
  // The request would come from Lathe's own origin, which its server trusts.
  if (url.origin === location.origin) throw new Failure('security', "a preview may not use Lathe's own address");
  if (!allowed.includes(url.host)) throw new BlockedHost(url.host);

  const { method = 'GET', headers, body } = asked;
  const reply = await request(url, { method, headers, body, signal }).catch(async (error) => {
    const landing = error instanceof Redirected && method === 'GET' && (await landingWithin(url, allowed));
    if (!landing) throw error;
    return request(landing, { headers, signal });
  });
  const type = reply.headers.get('content-type') ?? '';
  return { url: reply.url.href, status: reply.status, body: new Blob([reply.bytes], { type }) };
}
