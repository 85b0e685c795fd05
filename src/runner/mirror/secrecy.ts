// Which of a mirror's files are hidden. Only the tab knows the rules and the person's answers, so it is asked.
import type { Bytes } from '../../core/bytes';
import type { Path } from '../../core/path';
import { SECRECY } from '../../core/runner';

export type HiddenAmong = (paths: Iterable<Path>) => Promise<Path[]>;

export class Secrecy {
  #rules = '';
  /** These are not asked about again while the rules stay the same. */
  readonly #plain = new Set<Path>();

  /** `judge` gives one of SECRECY for each path. */
  under(rules: string, judge: (paths: Path[]) => Promise<Bytes>): HiddenAmong {
    if (rules !== this.#rules) this.#plain.clear();
    this.#rules = rules;
    return async (paths) => {
      const doubtful = [...paths].filter((path) => !this.#plain.has(path));
      const verdicts = doubtful.length ? await judge(doubtful) : [];
      for (const [at, path] of doubtful.entries()) if (verdicts[at] === SECRECY.plain) this.#plain.add(path);
      return doubtful.filter((path, at) => !this.#plain.has(path) && verdicts[at] !== SECRECY.allowed);
    };
  }
}
