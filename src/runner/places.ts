// Paths of the machine, as opposed to paths inside the folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const homeFolder = (): string => path.resolve(os.homedir());

/** True for `folder` itself too. Both must be absolute and in normal form. */
export const isInside = (place: string, folder: string): boolean =>
  place === folder || place.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

/** Undefined for what is missing, or out of this user's reach. */
export function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (/^(ENOENT|ENOTDIR|EACCES|EPERM|ELOOP)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

export const lstat = (place: string): fs.Stats | undefined =>
  unlessAbsent(() => fs.lstatSync(place, { throwIfNoEntry: false }));

export const namesIn = (folder: string): string[] => unlessAbsent(() => fs.readdirSync(folder)) ?? [];

export const textOf = (file: string): string | undefined => unlessAbsent(() => fs.readFileSync(file, 'utf8'));

export const realPath = (place: string): string | undefined => unlessAbsent(() => fs.realpathSync(place));
