// A chat's Draft: its changes that are not yet approved. It is stored by path, and mirrored in the executor.
import { type Change, compose } from '../core/change';
import { isInGit, type Path } from '../core/path';
import type { Proposal } from '../core/proposal';
import type { Records } from '../core/records';
import type { Review } from '../core/review/review';
import type { DraftHandle } from './ports';

export type Drafted = Proposal & Pick<Review, 'branch' | 'handEdited' | 'conflicts'>;

export const NOTHING: Drafted = { changes: [], intents: [] };

export const draftKey = (chatId: string): string => `drafts/${chatId}/`;

const changeKey = (chatId: string, path: string) => `${draftKey(chatId)}changes/${path}`;
const aboutKey = (chatId: string) => `${draftKey(chatId)}about`;

export async function loadDrafted(storage: Records, chatId: string): Promise<Drafted> {
  const [changes, about] = await Promise.all([
    storage.loadAll<Change>(changeKey(chatId, '')),
    storage.load<Omit<Drafted, 'changes'>>(aboutKey(chatId)),
  ]);
  return { ...NOTHING, ...about, changes };
}

/** `stored` must be what is stored for the chat. */
export function createDraft(
  storage: Records,
  chatId: string,
  stored: Drafted,
  handle: DraftHandle,
  onChange: () => void,
) {
  let drafted = stored;
  /** Settles when the branch is known on which the Draft was begun. */
  let lookingUpBranch: Promise<void> | undefined;
  let mayBeStale = true;
  handle.updateDraft(stored.changes, [], stored.intents);

  const isEmpty = ({ changes, intents }: Proposal) => !changes.length && !intents.length;

  function set(next: Drafted): void {
    const { changes, ...about } = next;
    const known = new Set(drafted.changes);
    const staying = new Set(changes.map(({ path }) => path));
    const changed = changes.filter((change) => !known.has(change));
    const dropped: Path[] = drafted.changes.map(({ path }) => path).filter((path) => !staying.has(path));
    for (const change of changed) storage.save(changeKey(chatId, change.path), change);
    for (const path of dropped) storage.forget(changeKey(chatId, path));
    if (isEmpty(next)) storage.forget(aboutKey(chatId));
    else storage.save(aboutKey(chatId), about);
    handle.updateDraft(changed, dropped, next.intents);
    drafted = isEmpty(next) ? NOTHING : next;
    onChange();
  }

  async function lookUpBranch(): Promise<void> {
    const branch = await handle.branch();
    if (branch && drafted !== NOTHING) set({ ...drafted, branch });
  }

  return {
    current: () => drafted,

    /** `next` may have been made on an older state of the disk. */
    replace(next: Drafted): void {
      mayBeStale = true;
      set(next);
    },

    /** `proposal` must have been made on the Draft as it is now. */
    add({ changes, intents }: Proposal): void {
      if (isEmpty(drafted)) lookingUpBranch = lookUpBranch();
      set({ ...drafted, changes: compose(drafted.changes, changes), intents: [...drafted.intents, ...intents] });
    },

    /** Merges in what others have saved to drafted files, and notes those that cannot be merged. No call may be running. */
    async refresh(): Promise<void> {
      await lookingUpBranch;
      const asked = drafted;
      if (!asked.changes.length) return;
      const rebased = await handle.rebaseDraft(mayBeStale);
      mayBeStale = drafted !== asked;
      if (!rebased || mayBeStale) return;
      const { changes = asked.changes, conflicts } = rebased;
      if (rebased.changes || conflicts.length || asked.conflicts?.length) set({ ...asked, changes, conflicts });
    },

    /** `quiet` if it holds only what opens no review by itself. */
    state(): 'empty' | 'quiet' | 'changed' {
      const { changes, intents } = drafted;
      if (changes.some(({ path }) => !isInGit(path)) || intents.some(({ quiet }) => !quiet)) return 'changed';
      return intents.length ? 'quiet' : 'empty';
    },
  };
}

export type Draft = ReturnType<typeof createDraft>;
