// The executor worker's entry. It serves each API on a port of the page's, where calls wait until it is ready.
import { expose } from 'comlink';
import '../core/transfer';
import type { Path } from '../core/path';
import type { CallHost } from '../core/question';
import { loadEncodings } from '../workspace/encodings';
import { Folder } from '../workspace/folder';
import { keptBlobs } from '../workspace/kept';
import { Secrets } from '../workspace/secrets';
import { Watch } from '../workspace/watch';
import type { Workspace } from '../workspace/workspace';
import { diskOf } from '../workspace/writer/disk';
import { createExecutor, type ExecutorApi } from './executor';
import type { Host } from './host';
import { recoverWrites } from './landing';

export type Opening = { id: string; handle: FileSystemDirectoryHandle; secrets: { patterns: string[]; moved: Path[] } };

const served = ({ openDraft, ...executor }: ExecutorApi) => ({
  ...executor,
  serveDraft: (chatId: string, host: CallHost, port: MessagePort) => expose(openDraft(chatId, host), port),
});

export type ServedExecutor = ReturnType<typeof served>;

/** Resolves to what became of writes that were cut off. Call it once. */
async function open({ id, handle, secrets }: Opening, host: Host, port: MessagePort) {
  const encodings = await loadEncodings(id);
  const folder = new Folder(handle, encodings.of);
  const disk = diskOf(folder);
  const workspace: Workspace = {
    id,
    name: handle.name,
    disk: folder,
    blobs: keptBlobs(id),
    secrets: new Secrets((path, isSecret) => host.secretMoved(path, isSecret)),
    encodings,
    watch: new Watch(),
    person: { allow: (permission) => host.allow(permission), fill: (form) => host.fill(form) },
  };
  workspace.secrets.configure(secrets.patterns, secrets.moved);
  workspace.watch.subscribe(folder.forget);
  workspace.watch.start(handle);
  try {
    return await recoverWrites(workspace, disk);
  } finally {
    expose(served(createExecutor(workspace, disk, host)), port);
  }
}

export type ExecutorWorker = { open: typeof open };

expose({ open });
