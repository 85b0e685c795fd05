// The `openai` package, set up for a page.
import OpenAI, { APIError } from 'openai';
import { failureOf } from '../errors';
import type { Server } from '../server';
import { clientOptions } from './adapter';

/** Several hosts refuse a page's request if it names these. */
const TELEMETRY = ['arch', 'lang', 'os', 'package-version', 'retry-count', 'runtime', 'runtime-version', 'timeout'];

export function clientFor(server: Server): OpenAI {
  class Client extends OpenAI {
    // The package's own error keeps only one of the shapes that an error's body has.
    protected override makeStatusError(
      status: number,
      body: object,
      text: string | undefined,
      headers: Headers,
    ): never {
      throw failureOf(server, body ?? text, status, headers);
    }
  }
  const unsent = [
    ...TELEMETRY.map((name) => `x-stainless-${name}`),
    'user-agent',
    ...(server.key ? [] : ['authorization']),
  ];
  return new Client({
    ...clientOptions(server),
    defaultHeaders: Object.fromEntries(unsent.map((name) => [name, null])),
  });
}

/** The package throws its own error for one that comes inside a stream. */
export const streamFailure = (server: Server, error: unknown): unknown =>
  error instanceof APIError && error.error ? failureOf(server, error.error) : error;
