// Which of the project's own files a JavaScript, TypeScript or Python file imports.
import { extensionOf, nameOf, type Path, parentOf } from '../../core/path';
import type { Project, Source } from './project';

const MOST_IMPORTERS = 200;

const SCRIPT_IMPORT = /(?:\bfrom|\bimport|\brequire|\bmock)\s*\(?\s*['"](\.\.?(?:\/[^'"]*)?)['"]/;
const PYTHON_IMPORT = /^\s*(?:from +([\w.]+) +import +\(?(\w*)|import +([\w.]+))/;
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.json', '.vue', '.svelte', '.d.ts'];

/** `index` is its line, from 0. Without `target` it leads nowhere. */
export type Import = { index: number; specifier: string; target?: Path };

export const isScript = (path: string): boolean => /\.([cm]?[jt]sx?|vue|svelte)$/.test(path);

export const moduleNameOf = (path: Path): string => {
  const name = nameOf(path).replace(/\.\w+$/, '');
  return name === 'index' || name === '__init__' ? nameOf(parentOf(path)) || name : name;
};

function joined(folder: string, relative: string): string {
  const parts = folder.split('/').filter(Boolean);
  for (const part of relative.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

function scriptCandidates(importer: Path, specifier: string): string[] {
  const base = joined(parentOf(importer), specifier.replace(/\?.*/, ''));
  const typed = ['ts', 'tsx'].map((ending) => base.replace(/(?<=\.[cm]?)jsx?$/, ending));
  return [base, ...typed, ...SCRIPT_ENDINGS.flatMap((ending) => [base + ending, joined(base, `index${ending}`)])];
}

function pythonCandidates(importer: Path, module: string, member: string): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const roots = dots ? [joined(parentOf(importer), '../'.repeat(dots - 1))] : ['', parentOf(importer), 'src'];
  const bases = roots.map((root) => joined(root, module.replaceAll('.', '/')));
  return bases.flatMap((base) => [`${joined(base, member)}.py`, `${base}.py`, joined(base, '__init__.py')]);
}

/** Relative imports of scripts, broken ones too; and the imports of Python that lead into the project. */
export function importsOf({ path, lines }: Source, paths: ReadonlySet<string>): Import[] {
  const firstOf = (candidates: string[]) => candidates.find((one) => paths.has(one)) as Path | undefined;
  return lines.flatMap((line, index): Import[] => {
    if (isScript(path)) {
      const specifier = /^\s*(\/\/|\*)/.test(line) ? undefined : SCRIPT_IMPORT.exec(line)?.[1];
      return specifier ? [{ index, specifier, target: firstOf(scriptCandidates(path, specifier)) }] : [];
    }
    const [, from, member = '', specifier = from] = (extensionOf(path) === 'py' && PYTHON_IMPORT.exec(line)) || [];
    const target = specifier && firstOf(pythonCandidates(path, specifier, member));
    return target ? [{ index, specifier, target }] : [];
  });
}

/** The files that import `target`, or did while it was among `paths`. */
export async function importersOf(project: Project, target: Path, paths: ReadonlySet<string> = project.paths) {
  const holders = (await project.holders(moduleNameOf(target))).slice(0, MOST_IMPORTERS);
  const sources = await Promise.all(holders.map(project.read));
  return sources.flatMap((source) => {
    const found = source && importsOf(source, paths).find((one) => one.target === target);
    return source && found ? [{ source, ...found }] : [];
  });
}

/** How `importer` would name `target`. It has an extension if `like`, another specifier, has one. */
export function specifierFor(importer: Path, target: Path, like = target as string): string {
  if (extensionOf(importer) === 'py') return target.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
  const [from, to] = [parentOf(importer).split('/').filter(Boolean), target.split('/')];
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  const way = ('../'.repeat(from.length - shared) || './') + to.slice(shared).join('/');
  const extension = extensionOf(like);
  return way.replace(/\.\w+$/, extension && `.${extension}`);
}

/** What is wrong with a broken import, and where a file of that name really is. */
export function aboutBrokenImport(importer: Path, specifier: string, paths: ReadonlySet<Path>): string {
  const name = moduleNameOf(specifier as Path);
  const meant = [...paths].find((path) => path !== importer && isScript(path) && moduleNameOf(path) === name);
  const way = meant
    ? ` The file is ${meant}, so the import must be '${specifierFor(importer, meant, specifier)}'.`
    : '';
  return `imports '${specifier}', which does not exist.${way}`;
}
