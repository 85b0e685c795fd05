// What the person adds to a message from the folder: files named with @, and the prompts of slash commands.

import type { Reader } from '../core/files';
import { childOf, type Path, parsePath } from '../core/path';
import { decode } from '../core/text/encoding';
import { toLf } from '../core/text/lines';
import type { CallOutcome } from '../core/tool';
import type { Registry } from '../tools/registry';
import type { Workspace } from '../workspace/workspace';
import type { Calls } from './calls';
import { prepare } from './prepare';

const COMMANDS = '.lathe/commands' as Path;

type Reading = { files: Reader; registry: Registry; calls: Calls };

/** A mention is read as the model would read it, secrets and limits included. Null if it names nothing. */
export async function attach(
  { files, registry, calls }: Reading,
  mention: string,
  limit: number,
): Promise<CallOutcome | null> {
  const [, path = mention, from, to = from] = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+))?$/.exec(mention) ?? [];
  const found = await (async () => files.stat(parsePath(path)))().catch(() => null);
  if (!found) return null;
  const prepared =
    found.kind === 'file'
      ? prepare(registry, 'read_file', { path, line_start: from, line_end: to })
      : prepare(registry, 'list_files', { path, recursive: true });
  if ('failure' in prepared) return { ok: false, failure: prepared.failure };
  return calls.run(crypto.randomUUID(), prepared.call, { limit, vision: true });
}

export type FolderCommand = { name: string; description: string; prompt: string };

export async function commands({ disk, secrets }: Workspace): Promise<FolderCommand[]> {
  if ((await disk.stat(COMMANDS))?.kind !== 'folder') return [];
  const files = (await disk.list(COMMANDS)).filter(
    ({ name, kind }) => kind === 'file' && /^\S+\.md$/i.test(name) && !secrets.isSecret(childOf(COMMANDS, name)),
  );
  return Promise.all(
    files.map(async ({ name }) => {
      const text = toLf(decode(await disk.read(childOf(COMMANDS, name)))?.text ?? '');
      const [front = '', fields = ''] = /^---\n(.*?)\n---\n/s.exec(text) ?? [];
      const prompt = text.slice(front.length).trim();
      const description = /^description:\s*(.+)/m.exec(fields)?.[1] ?? prompt.split('\n', 1)[0] ?? '';
      return { name: name.slice(0, -'.md'.length), description, prompt };
    }),
  );
}
