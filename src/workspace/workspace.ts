// One opened folder, as the executor's tools and engines see it.
import { MB } from '../core/bytes';
import { type ChangeSet, isContent } from '../core/change';
import type { Files, Reader } from '../core/files';
import type { Path } from '../core/path';
import type { Intent, Proposal } from '../core/proposal';
import type { Person } from '../core/question';
import { outsideGit } from '../core/review/items';
import { decode } from '../core/text/encoding';
import type { Blobs } from '../storage/blobs';
import type { Draft } from './draft';
import type { Encodings } from './encodings';
import { guarded, readOnly } from './guard';
import { Layer } from './layer';
import { SecretAccess, type Secrets } from './secrets';
import type { Watch } from './watch';

/** There is one for the life of the executor: opening another folder reloads the page. */
export interface Workspace {
  /** Names the folder in storage (see `folderKey`). */
  readonly id: string;
  readonly name: string;
  /** The raw disk, secrets included. The person's own panels work from it. */
  readonly disk: Reader;
  readonly blobs: Blobs;
  readonly secrets: Secrets;
  readonly encodings: Encodings;
  readonly watch: Watch;
  readonly person: Person;
}

/** One call, job or action of the person, with a layer of its own. If `finish` is never called, nothing is left. */
export interface Work {
  readonly workspace: Workspace;
  /** The Draft that it builds on. Without one it builds on the disk, as all of the person's own work does. */
  readonly draft?: Draft;
  /** Guarded: secrets ask first, and `.git` is read-only. */
  readonly files: Files;
  /** The same layer without the guard, for engines that keep secrets out of their own output. */
  readonly raw: Files;
  readonly secrets: SecretAccess;
  readonly person: Person;
  /** Why nothing may be written, in a mode or a call that only reads. */
  readonly readOnly?: string;
  /** No call waits for it, so it may go on beside other work on its Draft. */
  readonly isJob?: boolean;
  /** The paths at which `files` may differ from the disk. */
  touched(): Path[];
  /** The unapproved intents that this work can see: the Draft's, then its own. */
  intents(): readonly Intent[];
  intend(intent: Intent): void;
  /** For an engine that reads files on disk by another way than `files`. They are asked for only if it ran tests. */
  dependsOn?(paths: () => Promise<Iterable<Path>>): void;
  finish(): Promise<Proposal>;
}

export type WorkOptions = { draft?: Draft; readOnly?: string; person?: Person; isJob?: boolean };

export function beginWork(workspace: Workspace, options: WorkOptions = {}): Work {
  const { draft } = options;
  const person = options.person ?? draft?.person ?? workspace.person;
  const secrets = draft?.secrets ?? new SecretAccess(workspace.secrets, workspace.disk, true);
  const layer = new Layer(draft?.files ?? workspace.disk);
  const raw = options.readOnly ? readOnly(layer, options.readOnly) : layer;
  const intents: Intent[] = [];
  return {
    workspace,
    draft,
    files: guarded(raw, secrets, person),
    raw,
    secrets,
    person,
    readOnly: options.readOnly,
    isJob: options.isJob,
    touched: () => [...new Set([...(draft?.files.paths ?? []), ...layer.paths])],
    intents: () => [...(draft?.intents ?? []), ...intents],
    intend: (intent) => intents.push(intent),
    async finish() {
      const changes = await layer.changes(workspace.blobs);
      if (secrets.hasOpenedAny) await followCopies(changes, layer, secrets, workspace);
      return { changes, intents };
    },
  };
}

async function followCopies(
  changes: ChangeSet,
  files: Reader,
  secrets: SecretAccess,
  { blobs }: Workspace,
): Promise<void> {
  for (const { path, before, after, movedFrom } of outsideGit(changes)) {
    if (!isContent(after) || after.size > MB || movedFrom) continue;
    const earlierText = async () => (isContent(before) && decode(await blobs.get(before.hash))?.text) || '';
    await secrets.followCopy(path, decode(await files.read(path))?.text ?? '', earlierText);
  }
}
