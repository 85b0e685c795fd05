// The project's rules for agents: AGENTS.md or else CLAUDE.md, in the top folder or below it, with what they import.
import { cut } from '../core/cut';
import { ancestorsOf, childOf, isAbsolute, isInGit, type Path, parentOf, parsePath, ROOT } from '../core/path';
import { decode } from '../core/text/encoding';
import { toLf } from '../core/text/lines';
import type { Workspace } from '../workspace/workspace';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const DEEPEST_IMPORT = 4;
const MOST_FILES = 20;
const LARGEST_FILE = 4 * 2 ** 20;
/** A package's rules are for those who work on that package, and nobody here has read them. */
const INSTALLED = /(^|\/)(node_modules|site-packages|vendor)(\/|$)/;

/** From the disk, never the Draft: the model does not get to write its own rules. */
type Source = Pick<Workspace, 'disk' | 'secrets'>;
type RuleFile = { path: Path; text: string };

/** The rules of the top folder, in at most about `characters`. Empty if there are none. */
export const topRules = (source: Source, characters: number): Promise<string> => rulesOf(source, ROOT, characters);

/** One text for each subfolder that has rules and is, or holds, one of `paths`. Outer folders come first. */
export async function folderRules(source: Source, paths: readonly Path[], characters: number): Promise<string[]> {
  const folders = new Set(paths.flatMap((path) => [...ancestorsOf(path), path]));
  const own = [...folders].filter((folder) => folder && !INSTALLED.test(folder));
  const texts = await Promise.all(own.map((folder) => rulesOf(source, folder, characters)));
  return texts.filter(Boolean);
}

async function rulesOf(source: Source, folder: Path, characters: number): Promise<string> {
  for (const name of RULE_FILES) {
    const files: RuleFile[] = [];
    await collect(source, childOf(folder, name), files, 0);
    if (files.length) return print(files, folder, characters);
  }
  return '';
}

/** Adds the file at `path` and all that it imports to `files`, each once. */
async function collect(source: Source, path: Path, files: RuleFile[], depth: number): Promise<void> {
  if (files.length >= MOST_FILES || files.some((file) => file.path === path)) return;
  const text = await textOf(source, path);
  if (!text) return;
  files.push({ path, text });
  if (depth === DEEPEST_IMPORT) return;
  for (const imported of importsIn(text, parentOf(path))) await collect(source, imported, files, depth + 1);
}

async function textOf({ disk, secrets }: Source, path: Path): Promise<string> {
  if (secrets.isSecret(path) || isInGit(path)) return '';
  const found = await disk.stat(path);
  if (found?.kind !== 'file' || found.size > LARGEST_FILE) return '';
  return toLf(decode(await disk.read(path))?.text ?? '').trimEnd();
}

/** Each `@path` outside code, relative to the file that names it. One that leaves the project is passed over. */
function importsIn(text: string, folder: Path): Path[] {
  const prose = text.replace(/^ *(```|~~~).*?^ *\1/gms, '').replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/(?<![^\s(*_])@((?:\\ |[^\s)*])+)/g)].flatMap(([, written = '']) => {
    const name = written.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?]+$/, '');
    try {
      return isAbsolute(name) ? [] : [parsePath(childOf(folder, name))];
    } catch {
      return [];
    }
  });
}

function print(files: RuleFile[], folder: Path, characters: number): string {
  const longest = fairLength(files, characters);
  const scope = folder ? `, which holds for all in ${folder}/` : '';
  const sections = files.map(({ path, text }, at) => {
    const howToGetRest = (kept: number) => `Read ${path} from line ${kept + 1}.`;
    const heading = at ? `${path}, which is part of those rules` : `The project's ${path}${scope}`;
    return `${heading}:\n${cut(text, longest, { howToGetRest }).text}`;
  });
  return sections.join('\n\n');
}

/** The length to cut each file to: short ones stay whole, and long ones share what is left. */
function fairLength(files: RuleFile[], characters: number): number {
  const lengths = files.map(({ text }) => text.length).sort((a, b) => a - b);
  let left = characters;
  for (const [at, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return characters;
}
