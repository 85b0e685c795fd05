// Package managers keep their registry's address and its token in one file. Commands get a copy with only the former.
import path from 'node:path';
import { textOf } from '../places';
import { withoutLogin } from './environment';

const linesLike = (pattern: RegExp) => (text: string) =>
  text
    .split('\n')
    .filter((line) => pattern.test(line))
    .join('\n');

const NPM = linesLike(
  /^\s*((@[\w.-]+:)?registry|cafile|strict-ssl|save-(exact|prefix)|ignore-scripts|legacy-peer-deps|fund|audit|omit-lockfile-registry-resolved|min-release-age)\s*=/,
);
const PIP = linesLike(/^\s*(\[\w+\]|((extra-)?index-url|trusted-host|cert|find-links)\s*[=:])/);
const CARGO = linesLike(/^\s*(\[[^[]|(replace-with|registry|index|protocol|cainfo|linker|jobs)\s*=)/);

/** By path in the home folder: what is kept of it. */
const KEPT: Record<string, (text: string) => string> = {
  '.npmrc': NPM,
  '.config/pip/pip.conf': PIP,
  '.pip/pip.conf': PIP,
  '.cargo/config.toml': CARGO,
  '.config/go/env': linesLike(/^GO(PROXY|SUMDB|PRIVATE|NOSUMDB|NOPROXY|FLAGS|TOOLCHAIN)=/),
  '.gitconfig': linesLike(/^\s*(\[(user|init)\]|(name|email|defaultBranch)\s*=)/i),
  '.m2/settings.xml': (text) =>
    `<settings>${/<mirrors>.*<\/mirrors>/s.exec(text.replace(/<!--.*?-->/gs, ''))?.[0] ?? ''}</settings>`,
};

/** Where pnpm keeps its store by default. Left to choose, it would see another device and move it into the project. */
export const pnpmStore = (home: string): string => path.join(home, '.local/share/pnpm/store');

/** The files that a command's home folder starts with, by their paths in it. */
export function homeSettings(home: string): Map<string, string> {
  const settings = new Map([['.config/pnpm/rc', `store-dir=${pnpmStore(home)}\n`]]);
  for (const [name, keep] of Object.entries(KEPT)) {
    const text = textOf(path.join(home, name));
    if (text) settings.set(name, `${withoutLogin(keep(text))}\n`);
  }
  return settings;
}
