// Keeps a server's replies at temperature 0 by their request, so that a rerun asks only what has changed.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/**
 * An entry is `{ type, stream, ms, whole }`. One that is not `whole` is of a reply that the app ended early.
 * With `fresh`, replies are kept but none is given out.
 */
export function replyCache(folder, { fresh }) {
  const fileOf = (request) =>
    path.join(folder, `${createHash('sha256').update(JSON.stringify(request)).digest('hex')}.json`);
  const isRepeatable = (request) => (request.options?.temperature ?? request.temperature) === 0;
  return {
    get: (request) =>
      !fresh && fs.existsSync(fileOf(request)) ? JSON.parse(fs.readFileSync(fileOf(request), 'utf8')) : undefined,
    forget: (request) => fs.rmSync(fileOf(request), { force: true }),
    put(request, entry) {
      if (!isRepeatable(request)) return;
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(fileOf(request), JSON.stringify(entry));
    },
  };
}
