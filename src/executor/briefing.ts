// The map of the folder that the model gets before it has read anything.
import { cut } from '../core/cut';
import { ROOT } from '../core/path';
import type { ToolSet } from '../tools/set';
import type { Workspace } from '../workspace/workspace';

export async function projectMap({ disk }: Workspace, sets: readonly ToolSet[], characters: number): Promise<string> {
  const mapped = await sets
    .find((set) => set.projectMap)
    ?.projectMap?.(characters)
    .catch(() => '');
  if (mapped) return mapped;
  const names = (await disk.list(ROOT)).map(({ name, kind }) => (kind === 'folder' ? `${name}/` : name));
  return cut(names.sort().join('\n'), characters, { howToGetRest: () => 'Use list_files.' }).text;
}
