// The Draft: the agent's changes that are not yet approved. It is stored by path, and mirrored in the handle.
import { create } from 'zustand';
import { type Change, type ChangeSet, compose } from '../../core/change';
import { isInGit } from '../../core/path';
import type { Intent, Proposal } from '../../core/proposal';
import { folderKey, forget, load, loadAll, save } from '../../storage/records';
import { handle } from '../chat/handle';
import { folderId } from '../folder/folder';
import { drawSoon } from '../frame';

export const NOTHING: Proposal = { changes: [], intents: [] };

/** For drawing: it follows `currentDraft` a moment later. */
export const useDraft = create<Proposal>(() => NOTHING);

let draft = NOTHING;

export const currentDraft = (): Proposal => draft;

const changeKey = (path: string) => folderKey(folderId(), `draft/changes/${path}`);
const intentsKey = () => folderKey(folderId(), 'draft/intents');
const publish = () => useDraft.setState(draft);

export async function loadDraft(): Promise<void> {
  const [changes, intents = []] = await Promise.all([loadAll<Change>(changeKey('')), load<Intent[]>(intentsKey())]);
  draft = { changes, intents };
  void handle.updateDraft(changes, [], intents);
  publish();
}

export function setDraft(next: Proposal): void {
  const known = new Set(draft.changes);
  const staying = new Set(next.changes.map(({ path }) => path));
  const changed = next.changes.filter((change) => !known.has(change));
  const dropped = draft.changes.map(({ path }) => path).filter((path) => !staying.has(path));
  for (const change of changed) save(changeKey(change.path), change);
  for (const path of dropped) forget(changeKey(path));
  save(intentsKey(), next.intents);
  void handle.updateDraft(changed, dropped, next.intents);
  draft = next;
  drawSoon(publish);
}

export const addToDraft = ({ changes, intents }: Proposal): void =>
  setDraft({ changes: compose(draft.changes, changes), intents: [...draft.intents, ...intents] });

export async function refreshDraft(): Promise<void> {
  const asked = draft;
  const changes: ChangeSet | null = asked.changes.length ? await handle.rebaseDraft() : null;
  if (changes && draft === asked) setDraft({ ...draft, changes });
}

export function draftState(): 'empty' | 'quiet' | 'changed' {
  const { changes, intents } = draft;
  if (changes.some(({ path }) => !isInGit(path)) || intents.some(({ quiet }) => !quiet)) return 'changed';
  return intents.length ? 'quiet' : 'empty';
}
