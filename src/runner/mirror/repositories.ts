// Git's own files in a mirror. Builds ask git for a version, but a repository can also give out a secret file.
import path from 'node:path';
import { isWithin, nameOf, type Path } from '../../core/path';
import { withoutLogin } from '../confinement/environment';
import { execute } from '../machine';
import type { HiddenAmong } from './secrecy';
import type { Wanted } from './sync';

const LONGEST_LISTING_MS = 20_000;
const GIT_CONFIG = /(^|\/)\.git\/(.+\/)?config(\.worktree)?$/;
const PLAIN_SECTIONS = /^\s*\[(core|extensions|remote|branch|submodule|user)\b/i;

/** A repository's configuration may hold a token, in an address or in a header. */
export const gitConfigRewriter = (file: Path) => (GIT_CONFIG.test(file) ? withoutTokens : undefined);

function withoutTokens(config: string): string {
  const sections = config.split(/^(?=\s*\[)/m).filter((section) => PLAIN_SECTIONS.test(section));
  return withoutLogin(sections.join('')).replace(/^\s*(askpass|sshcommand|gitproxy)\b.*\n?/gim, '');
}

export class Repositories {
  /** By git folder: every path that its history holds, or null if git could not tell. */
  readonly #histories = new Map<Path, { stamp: string; paths: Promise<Set<string> | null> }>();

  constructor(private readonly folder: string) {}

  /** Takes each repository that holds a hidden file, in any commit or in its index, out of `wanted`. Returns them. */
  async withhold(wanted: Map<Path, Wanted>, hiddenAmong: HiddenAmong): Promise<Path[]> {
    const withheld: Path[] = [];
    for (const [entry, { kind }] of wanted) {
      if (kind !== 'folder' || !entry.endsWith('.git') || nameOf(entry) !== '.git') continue;
      const stamp = ['index', 'logs/HEAD', 'FETCH_HEAD']
        .map((name) => wanted.get(`${entry}/${name}` as Path)?.stamp)
        .join();
      const paths = await this.#pathsIn(entry, stamp);
      const prefix = entry.slice(0, -'.git'.length);
      if (!paths || (await hiddenAmong([...paths].map((one) => (prefix + one) as Path))).length) withheld.push(entry);
    }
    for (const entry of withheld.length ? wanted.keys() : []) {
      if (withheld.some((repository) => isWithin(entry, repository))) wanted.delete(entry);
    }
    return withheld;
  }

  #pathsIn(repository: Path, stamp: string): Promise<Set<string> | null> {
    const known = this.#histories.get(repository);
    if (known?.stamp === stamp) return known.paths;
    const paths = this.#list(repository, known?.paths);
    this.#histories.set(repository, { stamp, paths });
    return paths;
  }

  /** All of history is read once. After that, the latest commits are enough. */
  async #list(repository: Path, earlier?: Promise<Set<string> | null>): Promise<Set<string> | null> {
    const git = async (...args: string[]) => {
      const options = {
        timeout: LONGEST_LISTING_MS,
        maxBuffer: Number.POSITIVE_INFINITY,
        cwd: path.join(this.folder, repository, '..'),
      };
      const { stdout } = await execute('git', ['--git-dir=.git', '-c', 'core.fsmonitor=', ...args], options);
      return stdout.split('\0').filter(Boolean);
    };
    const known = await earlier;
    if (known === null) return null;
    const added = ['--diff-filter=A', '--no-renames', '--no-show-signature', '--name-only', '--format=', '-z'];
    try {
      const lists = await Promise.all([
        git('ls-files', '-z'),
        git('log', '--all', '--reflog', ...(known ? ['-200'] : []), ...added),
      ]);
      return new Set([...(known ?? []), ...lists.flat()]);
    } catch {
      return null;
    }
  }
}
