// Which files are secret, and which of them the person has let the model read.
import ignore from 'ignore';
import { bytesOf } from '../core/bytes';
import { Failure } from '../core/failure';
import type { Reader } from '../core/files';
import type { Path } from '../core/path';
import type { Person } from '../core/question';
import { decode } from '../core/text/encoding';
import { inBase64, valuesIn } from './secret-values';
import { spellingKey } from './spellings';

/** In the syntax of .gitignore, whatever the case. */
const USUAL_SECRETS = `
  .env* *.env !.env*/ !*.env/ !.env*example* !.env*sample* !.env*template* !.env*.dist !example.env !sample.env
  *.pem *.key *.p12 *.pfx *.p8 *.ppk *.jks *.keystore id_rsa* id_dsa* id_ecdsa* id_ed25519* !id_*.pub
  *.env.local *.env.bak *.key.bak *.pem.bak deploy_key .dev.vars **/.ssh/* !**/.ssh/*.pub **/.kube/config **/.docker/config.json
  .npmrc .pypirc .netrc _netrc .pgpass .git-credentials .htpasswd **/.aws/credentials **/.git/**/config **/.git/**/objects/**
`
  .trim()
  .split(/\s+/);

const LARGEST_LEARNT = 64 * 1024;

export class Secrets {
  /** Rises whenever a path may have become secret. */
  version = 0;
  #patterns = ignore().add(USUAL_SECRETS);
  readonly #moved = new Set<string>();
  /** Of each secret file that was opened on this visit, by anyone. They are never stored. */
  readonly #values = new Map<Path, string[]>();

  /** `onMoved` is told of each path that becomes secret by a move or a copy, or stops being so, so that it can be stored. */
  constructor(private readonly onMoved: (path: Path, isSecret: boolean) => void = () => {}) {}

  /** The person's own patterns, and the paths that secrets were moved or copied to earlier. */
  configure(patterns: readonly string[], moved: readonly Path[]): void {
    this.#patterns = ignore()
      .add(USUAL_SECRETS)
      .add(patterns.map((pattern) => pattern.normalize()));
    this.version++;
    this.#moved.clear();
    for (const path of moved) this.#moved.add(spellingKey(path));
  }

  isSecret = (path: Path): boolean =>
    this.#moved.has(spellingKey(path)) || (ignore.isPathValid(path) && this.#patterns.ignores(path.normalize()));

  follow(from: Path, to: Path): void {
    if (!this.isSecret(from) || this.isSecret(to)) return;
    this.#moved.add(spellingKey(to));
    this.version++;
    this.onMoved(to, true);
  }

  /** For a move or a copy that was rejected. */
  unfollow(to: Path): void {
    if (this.#moved.delete(spellingKey(to))) this.onMoved(to, false);
  }

  learn(path: Path, text: string): void {
    const values = valuesIn(text);
    const encoded = values.length ? [text, ...values].flatMap(inBase64) : [];
    this.#values.set(path, [...new Set([...(this.#values.get(path) ?? []), ...values, ...encoded])]);
  }

  /** The values that `text` holds, by the secret file that they were read from. */
  foundIn(text: string): Map<Path, string[]> {
    const all = [...this.#values].map(([path, values]) => [path, values.filter((one) => text.includes(one))] as const);
    return new Map(all.filter(([, found]) => found.length));
  }
}

/** The person's answers about secret files: for one chat's turn, or for one action of their own. */
export class SecretAccess {
  readonly #answers = new Map<Path, Promise<boolean>>();
  readonly #allowed = new Set<Path>();
  /** The files that were allowed, in any turn. */
  readonly #opened = new Set<Path>();

  /** `files` is raw. `isOwn` says that the person asks for themselves, and not for the model. */
  constructor(
    private readonly secrets: Secrets,
    private readonly files?: Reader,
    private readonly isOwn = false,
  ) {}

  get hasOpenedAny(): boolean {
    return this.#opened.size > 0;
  }

  /** Secret, and not allowed: leave its content out, without asking. */
  isHidden = (path: Path): boolean => !this.#allowed.has(path) && this.secrets.isSecret(path);

  follow = (from: Path, to: Path): void => this.secrets.follow(from, to);

  /** Asks once for each secret file, and fails unless the person allows it. */
  async unlock(path: Path, person: Person): Promise<void> {
    if (await this.#ask(path, person, this.isOwn ? FOR_PERSON : FOR_MODEL)) return;
    throw new Failure(
      'permission',
      `${path} is a secret file, and the user did not allow reading it. Go on without it.`,
    );
  }

  /**
   * A value outlives the permission to read its file: in a variable, in /tmp, in a terminal's log. So before `text`
   * goes to the model, the person is asked again for each file whose values it holds. A no takes them out.
   */
  async screen(text: string, person: Person): Promise<string> {
    const found = this.secrets.foundIn(text);
    const cleared = new Set([...found].flatMap(([path, values]) => (this.#allowed.has(path) ? values : [])));
    let screened = text;
    for (const [path, values] of found) {
      const held = values.filter((value) => !cleared.has(value) && screened.includes(value));
      if (!held.length) continue;
      if (await this.#ask(path, person, IN_RESULT)) for (const value of held) cleared.add(value);
      else {
        const longestFirst = held.toSorted((a, b) => b.length - a.length);
        for (const value of longestFirst) screened = screened.replaceAll(value, () => `[withheld: a value of ${path}]`);
      }
    }
    return screened;
  }

  /** Makes `path` secret if `text` holds a value of a file that was opened here, which its earlier text did not. */
  async followCopy(path: Path, text: string, earlierText: () => Promise<string>): Promise<void> {
    if (this.secrets.isSecret(path)) return;
    for (const [from, values] of this.secrets.foundIn(text)) {
      if (!this.#opened.has(from)) continue;
      const earlier = await earlierText();
      if (values.every((value) => earlier.includes(value))) continue;
      this.secrets.follow(from, path);
      if (this.#allowed.has(from)) this.#allowed.add(path);
    }
  }

  /** A yes or a no lasts for one turn. */
  forgetAnswers(): void {
    this.#answers.clear();
    this.#allowed.clear();
  }

  async #ask(path: Path, person: Person, explanation: string): Promise<boolean> {
    if (!this.isHidden(path)) return true;
    const answer =
      this.#answers.get(path) ??
      person.allow({ rule: `secret:${path}`, title: `reading ${path}`, explanation, details: [] });
    this.#answers.set(path, answer);
    if (!(await answer)) return false;
    // It may exist only in git's history.
    const file = await this.files?.open(path).catch(() => undefined);
    const text = file && file.size <= LARGEST_LEARNT ? (decode(await bytesOf(file))?.text ?? '') : '';
    this.secrets.learn(path, text);
    this.#opened.add(path);
    this.#allowed.add(path);
    return true;
  }
}

const FOR_MODEL = 'This file may hold passwords or keys. If you allow it, its content can be sent to the model.';
const FOR_PERSON =
  'This file may hold passwords or keys. You allow it for your own commands: for the model you are asked separately.';
const IN_RESULT =
  "A tool's result holds a value from this file, which was read earlier. If you deny it, the model gets the result without that value.";
