// Format 1 had one Draft, one set of review choices and one list of waiting messages in a folder: the open chat's.
import { folderKey, forget, keysOf, load, loadAll, save } from './records';

type OldReview = { id: string; at: number; origin: 'draft' | 'own' };
type OldComposer = { waiting?: unknown[] };

export async function giveChatsTheirDrafts(): Promise<void> {
  const folderIds = (await keysOf('folders/')).map((key) => key.slice('folders/'.length));
  // All is read before anything is saved, so that it lands in one transaction with the format's number.
  const moves = await Promise.all(folderIds.map(readFolder));
  for (const move of moves) move();
}

async function readFolder(folderId: string): Promise<() => void> {
  const keyOf = (name: string) => folderKey(folderId, name);
  const [chatId, changes, intents = [], reviews, choices, composer] = await Promise.all([
    load<string>(keyOf('open-chat')),
    loadAll<{ path: string }>(keyOf('draft/changes/')),
    load<unknown[]>(keyOf('draft/intents')),
    loadAll<OldReview>(keyOf('queue/')),
    load(keyOf('settings/review-choices')),
    load<OldComposer>(keyOf('settings/composer')),
  ]);
  const ofDraft = reviews.find(({ origin }) => origin === 'draft');
  const onScreen = ofDraft ?? reviews.sort((a, b) => a.at - b.at)[0];

  return () => {
    if (onScreen && choices) save(keyOf(`choices/${onScreen.id}`), choices);
    forget(keyOf('settings/review-choices'));
    if (!chatId) return;
    for (const change of changes) {
      save(keyOf(`drafts/${chatId}/changes/${change.path}`), change);
      forget(keyOf(`draft/changes/${change.path}`));
    }
    if (changes.length || intents.length) save(keyOf(`drafts/${chatId}/about`), { intents, handEdited: [] });
    forget(keyOf('draft/intents'));
    if (ofDraft) save(keyOf(`queue/${ofDraft.id}`), { ...ofDraft, chatId });
    const { waiting = [], ...unsent } = composer ?? {};
    if (waiting.length) save(keyOf(`outbox/${chatId}`), waiting);
    if (composer) save(keyOf('settings/composer'), unsent);
  };
}
