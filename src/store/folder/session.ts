// Brings a folder's executor, chat, Draft, queue and history to life, and picks up where the last visit ended.
import { hashesIn } from '../../core/change';
import { someOf } from '../../core/format';
import { KEEPING } from '../../core/review/keeping';
import type { Host } from '../../executor/host';
import { sweepBlobs } from '../../storage/blobs';
import { folderKey, keysOf } from '../../storage/records';
import { watchAttention } from '../app/attention';
import { loadChats, shareSightings } from '../chat/chats';
import { useComposer, useUnsent } from '../chat/composer';
import { resumeTurn } from '../chat/turn';
import { executor, openInExecutor } from '../executor';
import { setOpenFolderId } from '../kept';
import { useLayout, useOpenFiles } from '../layout';
import { logError, notify, report } from '../notices';
import { askForm, askPermission, ruledAnswer } from '../questions';
import { useChoices } from '../review/choices';
import { currentDraft, loadDraft } from '../review/draft';
import { loadHistory, useHistory } from '../review/history';
import { draftReview, loadQueue, propose, useQueue } from '../review/queue';
import { record, useWriting, writeForPerson } from '../review/writing';
import { useRules, useSecrets, useSettings } from '../settings';
import { useCatalogue } from '../tools';
import { isFolderReachable, type KnownFolder } from './folder';

const FEATURES = import.meta.glob<() => void>('../*/start.ts', { import: 'default', eager: true });

const host: Host = {
  allow: async (permission) => ruledAnswer(permission) ?? askPermission(permission),
  fill: (form) => askForm(form),
  propose,
  writeForPerson,
  toolsChanged: (catalogue) => useCatalogue.setState(catalogue),
  secretMoved: (path) => useSecrets.setState(({ moved }) => ({ moved: [...moved, path] })),
  writeProgress: (done, total) => useWriting.setState({ done, total }),
};

export async function startSession({ id, handle }: KnownFolder, takenOver: boolean): Promise<void> {
  setOpenFolderId(id);
  const kept = [useSettings, useRules, useSecrets, useChoices, useUnsent, useComposer, useLayout, useOpenFiles];
  const [journal] = await Promise.all([keysOf(folderKey(id, 'journal/')), ...kept.map(({ loaded }) => loaded)]);
  const recovery = openInExecutor({ id, handle, secrets: useSecrets.getState() }, host);
  recovery.catch(report);
  useSecrets.subscribe(({ patterns, moved }) => executor.setSecrets(patterns, moved));
  // The window waits for the executor only if a write may have been cut off.
  const recovered = journal.length || takenOver ? await recovery : undefined;
  await Promise.all([loadChats(), loadDraft(), loadQueue(), loadHistory()]);

  const wasInReview = Boolean(draftReview());
  recovered?.receipts.forEach(record);
  if (recovered?.rolledBack) {
    const { left } = recovered;
    const exception = left.length ? ` ${someOf(left)} had been changed since, and was left as it is.` : '';
    notify(`A write was cut off, so the files were put back as they were.${exception}`, 'error');
  }
  shareSightings();
  for (const start of Object.values(FEATURES)) Promise.try(start).catch(logError);
  resumeTurn(wasInReview);

  watchAttention();
  addEventListener('focus', async () => (await isFolderReachable()) && executor.focused());
  requestIdleCallback(() => sweep(id).catch(logError));
}

function sweep(id: string): Promise<void> {
  const history = useHistory.getState().entries.flatMap((entry) => [entry, entry.reverse]);
  const inUse = [currentDraft(), ...useQueue.getState().reviews, ...history].flatMap(({ changes }) =>
    hashesIn(changes),
  );
  return sweepBlobs(id, new Set(inUse), Date.now() - KEEPING.cardDiffDays * 86_400_000);
}
