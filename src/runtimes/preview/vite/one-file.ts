// Icon sets are thousands of modules, each of which costs a build several milliseconds. They also ship as one file.
import { childOf, type Path } from '../../../core/path';
import { joinPath, type Tree } from './tree';

const PACKAGE_FOLDER = /^(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//;
const MOST_MODULES = 300;

/** A package's `main`, if `file` is its `module` and gathers very many others that `main` holds itself. Else `file`. */
export async function inOneFile(tree: Tree, file: Path): Promise<Path> {
  const folder = PACKAGE_FOLDER.exec(file)?.[1] as Path | undefined;
  const manifest = folder && (await tree.json<Record<string, unknown>>(childOf(folder, 'package.json')));
  if (!folder || typeof manifest !== 'object' || !manifest) return file;
  const { main, module, browser } = manifest;
  if (browser || typeof main !== 'string' || typeof module !== 'string') return file;
  if (joinPath(folder, module) !== file) return file;
  const gathered = (await tree.text(file)).match(/\bfrom\s*["']\.\//g) ?? [];
  const whole = gathered.length > MOST_MODULES && (await tree.firstFile([joinPath(folder, main)]));
  return whole && !/\brequire\(["']\./.test(await tree.text(whole)) ? whole : file;
}
