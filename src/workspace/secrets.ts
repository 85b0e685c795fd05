// Which files are secret, and which of them the person has let the model read.
import ignore from 'ignore';
import { Failure } from '../core/failure';
import type { Path } from '../core/path';
import type { Person } from '../core/question';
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

export class Secrets {
  /** Rises whenever a path may have become secret. */
  version = 0;
  #patterns = ignore().add(USUAL_SECRETS);
  readonly #moved = new Set<string>();

  /** `onMoved` is told of each path that becomes secret by a move, or stops being so, so that it can be stored. */
  constructor(private readonly onMoved: (path: Path, isSecret: boolean) => void = () => {}) {}

  /** The person's own patterns, and the paths that secrets were moved to earlier. */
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

  /** For a move that was rejected. */
  unfollow(to: Path): void {
    if (this.#moved.delete(to.toLowerCase())) this.onMoved(to, false);
  }
}

/** The person's answers about secret files: for one chat's turn, or for one action of their own. */
export class SecretAccess {
  readonly #answers = new Map<Path, Promise<boolean>>();
  readonly #allowed = new Set<Path>();

  constructor(private readonly secrets: Secrets) {}

  /** Secret, and not allowed: leave its content out, without asking. */
  isHidden = (path: Path): boolean => !this.#allowed.has(path) && this.secrets.isSecret(path);

  follow = (from: Path, to: Path): void => this.secrets.follow(from, to);

  /** Asks once for each secret file, and fails unless the person allows it. */
  async unlock(path: Path, person: Person): Promise<void> {
    if (!this.isHidden(path)) return;
    const answer = this.#answers.get(path) ?? person.allow(permissionFor(path));
    this.#answers.set(path, answer);
    if (!(await answer)) {
      throw new Failure(
        'permission',
        `${path} is a secret file, and the user did not allow reading it. Go on without it.`,
      );
    }
    this.#allowed.add(path);
  }

  /** A yes or a no lasts for one turn. */
  forgetAnswers(): void {
    this.#answers.clear();
    this.#allowed.clear();
  }
}

const permissionFor = (path: Path) => ({
  rule: `secret:${path}`,
  title: `reading ${path}`,
  explanation: 'This file may hold passwords or keys. If you allow it, its content can be sent to the model.',
  details: [],
});
