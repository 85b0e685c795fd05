// What the model is told about the folder before it has read anything.
import { cut } from '../core/cut';
import { type Path, ROOT } from '../core/path';
import { decode } from '../core/text/encoding';
import { toLf } from '../core/text/lines';
import type { ToolSet } from '../tools/set';
import type { Workspace } from '../workspace/workspace';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'] as Path[];

/** From the disk, never the Draft: the model does not get to write its own instructions. */
export async function instructions({ disk, secrets }: Workspace, characters: number): Promise<string> {
  for (const path of INSTRUCTION_FILES) {
    if (secrets.isSecret(path) || (await disk.stat(path))?.kind !== 'file') continue;
    const text = toLf(decode(await disk.read(path))?.text ?? '').trim();
    if (!text) continue;
    const howToGetRest = (kept: number) => `Read ${path} from line ${kept + 1}.`;
    return `The project's ${path}:\n${cut(text, characters, { howToGetRest }).text}`;
  }
  return '';
}

export async function projectMap({ disk }: Workspace, sets: readonly ToolSet[], characters: number): Promise<string> {
  const mapped = await sets
    .find((set) => set.projectMap)
    ?.projectMap?.(characters)
    .catch(() => '');
  if (mapped) return mapped;
  const names = (await disk.list(ROOT)).map(({ name, kind }) => (kind === 'folder' ? `${name}/` : name));
  return cut(names.sort().join('\n'), characters, { howToGetRest: () => 'Use list_files.' }).text;
}
