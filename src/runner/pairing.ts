// Tells which of the runner's folders a page has open. A page cannot learn a path, so it describes what it sees.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../core/failure';
import { whyHidden } from '../core/names';
import type { Sample } from '../core/runner';
import { lstat, namesIn, realPath } from './places';

/** `names` are those that a picker may show it by, since the given path may be a link. */
export type ServedFolder = { real: string; names: string[] };

export function servedFolder(given: string): ServedFolder {
  const real = realPath(given);
  if (!real || !fs.statSync(real).isDirectory()) throw new Failure('not_found', `${given} is not a folder.`);
  return { real, names: [given, real].map((one) => path.basename(one).normalize()) };
}

/** Fails unless exactly one folder fits. It writes nothing. */
export function matchingFolder(folders: readonly ServedFolder[], sample: Sample): string {
  const fitting = folders.filter(({ real, names }) => names.includes(sample.name.normalize()) && fits(real, sample));
  const [match, ...others] = new Set(fitting.map(({ real }) => real));
  if (match && !others.length) return match;
  if (match) {
    throw new Failure('conflict', `${match} cannot be told from ${others.join(', ')}. Start the runner with only one.`);
  }
  const served = folders.map(({ real }) => real).join(', ');
  throw new Failure(
    'conflict',
    `The open folder, ${sample.name}, is not one that the runner was started with (${served}).`,
  );
}

function fits(folder: string, { entries }: Sample): boolean {
  const sampled = new Set<string>(entries.map((entry) => entry.path));
  const isShownToPages = (name: string) => {
    const found = lstat(path.join(folder, name));
    return (found?.isFile() || found?.isDirectory()) && !whyHidden(name) && !name.endsWith('.crswap');
  };
  if (namesIn(folder).some((name) => !sampled.has(name) && isShownToPages(name))) return false;
  return entries.every(({ path: inner, file }) => {
    const found = lstat(path.join(folder, inner));
    if (!file) return found !== undefined;
    // The browser gives whole milliseconds.
    return found?.size === file.size && Math.abs(found.mtimeMs - file.modified) <= 1;
  });
}
