// Brings a folder's executor and its session to life, and picks up where the last visit ended.
import { someOf } from '../../core/format';
import { asOwn, ruledAnswer } from '../../core/question';
import { RETENTION } from '../../core/review/retention';
import type { Host } from '../../executor/host';
import { sweepBlobs } from '../../storage/blobs';
import { folderKey, keysOf } from '../../storage/records';
import { watchAttention } from '../app/attention';
import { useComposer, useParked, useRewording, useUnsent } from '../chat/composer';
import { executor, openInExecutor } from '../executor';
import { setOpenFolderId } from '../kept';
import { useLayout, useOpenFiles } from '../layout';
import { logError, notify, report } from '../notices';
import { putOffWhileEditing } from '../plugins/plugins';
import { askerFor, useCardTexts } from '../questions';
import { useWriting } from '../review/writing';
import { session } from '../session';
import { useRules, useSecrets, useSettings } from '../settings';
import { useCatalogue } from '../tools';
import { isFolderReachable, type KnownFolder } from './folder';

const FEATURES = import.meta.glob<() => void>('../*/start.ts', { import: 'default', eager: true });

const DAY_MS = 86_400_000;

const person = askerFor();

const host: Host = {
  async allow(permission) {
    const { rules } = useRules.getState();
    const own = asOwn(permission);
    return (
      ruledAnswer(rules, permission) ??
      ruledAnswer(rules, own) ??
      (!putOffWhileEditing(permission) && person.allow(own))
    );
  },
  fill: person.fill,
  propose: session.propose,
  writeForPerson: session.writeForPerson,
  toolsChanged: (catalogue) => useCatalogue.setState(catalogue),
  secretMoved(path, isSecret) {
    const others = useSecrets.getState().moved.filter((other) => other !== path);
    useSecrets.setState({ moved: isSecret ? [...others, path] : others });
  },
  writeProgress: (done, total) => useWriting.setState({ done, total }),
};

export async function startSession({ id, handle }: KnownFolder, takenOver: boolean): Promise<void> {
  setOpenFolderId(id);
  const typed = [useCardTexts, useUnsent, useComposer, useParked, useRewording];
  const stores = [useSettings, useRules, useSecrets, useLayout, useOpenFiles, ...typed];
  const [journal] = await Promise.all([keysOf(folderKey(id, 'journal/')), ...stores.map(({ loaded }) => loaded)]);
  const recovery = openInExecutor({ id, handle, secrets: useSecrets.getState() }, host);
  recovery.catch(report);
  useSecrets.subscribe(({ patterns, moved }) => executor.setSecrets(patterns, moved));
  // The window waits for the executor only if a write may have been cut off.
  const recovered = journal.length || takenOver ? await recovery : undefined;
  await session.load(recovered?.receipts ?? []);
  if (recovered?.rolledBack) {
    const { left } = recovered;
    const exception = left.length ? ` ${someOf(left)} had been changed since, and was left as it is.` : '';
    notify(`A write was cut off, so the files were put back as they were.${exception}`, 'error');
  }
  for (const start of Object.values(FEATURES)) Promise.try(start).catch(logError);

  watchAttention();
  addEventListener('focus', async () => (await isFolderReachable()) && executor.focused());
  const sweep = () => sweepBlobs(id, session.hashesInUse(), Date.now() - RETENTION.cardDiffDays * DAY_MS);
  requestIdleCallback(() => sweep().catch(logError));
}
