// Asks the executor about installed packages. It answers ahead (see ../installed.ts), so most questions need no trip.
import type { Bytes } from '../../../core/bytes';
import type { Topic } from '../job';
import { host } from './host';
import { offTheClock } from './loop';

const ahead = new Map<string, Bytes>();
const decoder = new TextDecoder();
const { parse } = JSON;

/** What must be forgotten when this program, or a child of it, may have changed a package. */
export const packageCaches: { clear(): void }[] = [ahead];

export function forgetPackages(): void {
  for (const cache of packageCaches) cache.clear();
}

/** `file` must be settled (see `isSettled`). */
export function recall(topic: Topic, file: string): Bytes {
  const question = `${topic} ${file}`;
  const answers = ahead.has(question) ? [] : offTheClock(() => host.call.recall(topic, file));
  for (const [one, bytes] of answers) ahead.set(one, bytes);
  return ahead.get(question) as Bytes;
}

export const recallJson = <T>(topic: Exclude<Topic, 'read'>, file: string): T =>
  parse(decoder.decode(recall(topic, file)));
