// One chat's Draft as its tools see it: the disk with that chat's unapproved changes over it.
import type { Change, ChangeSet } from '../core/change';
import type { Path } from '../core/path';
import type { Intent } from '../core/proposal';
import type { Person } from '../core/question';
import { nodeOf, Overlay } from './overlay';
import { SecretAccess } from './secrets';
import type { Workspace } from './workspace';

/** Whatever a tool set keeps for each chat, such as a shell's state, it keeps by this object. */
export class Draft {
  /** Raw: secrets are included. */
  readonly files: Overlay;
  /** The secret files that the person has allowed in the chat's current turn. */
  readonly secrets: SecretAccess;
  /** Not yet approved, in order. */
  intents: readonly Intent[] = [];
  readonly #changes = new Map<Path, Change>();
  readonly #listeners = new Set<() => void>();

  /** `id` is the chat's. `person` is asked on the chat's behalf by work that outlives its call. */
  constructor(
    private readonly workspace: Workspace,
    readonly id: string,
    readonly person: Person = workspace.person,
  ) {
    this.files = new Overlay(workspace.disk);
    this.secrets = new SecretAccess(workspace.secrets, this.files);
  }

  get changes(): ChangeSet {
    return [...this.#changes.values()];
  }

  /** `changed` replaces what was drafted at its paths, so each `before` must be the disk's and not the Draft's. */
  update(changed: ChangeSet, dropped: readonly Path[] = [], intents = this.intents): void {
    for (const path of dropped) {
      this.#changes.delete(path);
      this.files.unset(path);
    }
    for (const change of changed) {
      this.#changes.set(change.path, change);
      this.files.set(change.path, nodeOf(change.after, this.workspace.blobs));
    }
    this.intents = intents;
    for (const listener of this.#listeners) listener();
  }

  /** `listener` is called after each update. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
