// What a change leaves undone in files that no checker types: broken imports, and uses of names that are gone.
import { blocksOf, definitionOn, isComment } from '../../core/direct/blocks';
import { wholeWord } from '../../core/direct/wish';
import { extensionOf, type Path } from '../../core/path';
import { aboutBrokenImport, importersOf, importsOf, isScript, moduleNameOf, specifierFor } from './imports';
import type { Project, Source } from './project';

/** `line` counts from 1. */
export type LooseEnd = { path: Path; line: number; message: string };

/** A file on the disk and in the Draft. Either may be missing. */
export type Version = { path: Path; before?: Source; after?: Source };

const isCode = (path: Path) => isScript(path) || extensionOf(path) === 'py';

function topLevelNames(source: Source | undefined): string[] {
  const lines = source?.lines ?? [];
  return blocksOf(lines).flatMap(({ head }) => definitionOn(lines[head] ?? '')?.name ?? []);
}

function usesOf({ path, lines }: Source, name: string, message: string): LooseEnd[] {
  const pattern = wholeWord(name);
  const codeOf = (line: string) =>
    isComment(line) ? '' : line.replace(/(['"]).*?\1|^from \S+|\w+: |(?<=[\w)\]])\.\w+/g, '');
  return lines.flatMap((line, index) => (pattern.test(codeOf(line)) ? [{ path, line: index + 1, message }] : []));
}

/** A secret file is left out, so that no check asks for one. */
export function versionsOf(paths: readonly Path[], before: Project, after: Project): Promise<Version[]> {
  const open = paths.filter((path) => before.searchable.includes(path) || after.searchable.includes(path));
  return Promise.all(
    open.map(async (path) => ({ path, before: await before.read(path), after: await after.read(path) })),
  );
}

export async function looseEndsOf(project: Project, all: readonly Version[]): Promise<LooseEnd[]> {
  const versions = all.filter(({ path }) => isCode(path));
  const pathsBefore = new Set([...project.paths, ...versions.map(({ path }) => path)]);
  const found: LooseEnd[] = [];
  for (const version of versions) {
    const { path, after } = version;
    const importers = await importersOf(project, path, pathsBefore);
    if (after) {
      const users = importers.map(({ source }) => source);
      found.push(...(await brokenImports(project, version, after)), ...lostNames(version, after, users));
      found.push(...unimportedNames(version, after, versions));
      continue;
    }
    const moved = versions.find((one) => !one.before && one.after && moduleNameOf(one.path) === moduleNameOf(path));
    const heir = moved ?? versions.find((one) => !one.before && one.after);
    for (const { source, index, specifier } of importers) {
      if (importsOf(source, project.paths).some((one) => one.index === index && one.target)) continue;
      const way = heir ? ` The import must be '${specifierFor(source.path, heir.path, specifier)}'.` : '';
      found.push({ path: source.path, line: index + 1, message: `imports ${path}, which is gone.${way}` });
    }
  }
  return found;
}

async function brokenImports(project: Project, { before }: Version, after: Source): Promise<LooseEnd[]> {
  const known = new Set(before && importsOf(before, project.paths).map(({ specifier }) => specifier));
  const broken = importsOf(after, project.paths).filter(({ target, specifier }) => !target && !known.has(specifier));
  return broken.map(({ index, specifier }) => ({
    path: after.path,
    line: index + 1,
    message: aboutBrokenImport(after.path, specifier, project.paths),
  }));
}

function lostNames({ path, before }: Version, after: Source, importers: readonly Source[]): LooseEnd[] {
  const [old, now] = [topLevelNames(before), topLevelNames(after)];
  const isImported = (name: string) =>
    after.lines.some((line) => /^\s*(import|from)\b|^export .* from /.test(line) && wholeWord(name).test(line));
  const lost = old.filter((name) => !now.includes(name) && !isImported(name));
  const gained = now.filter((name) => !old.includes(name));
  return lost.flatMap((name) => {
    const fate = lost.length === 1 && gained.length === 1 ? `is now called ${gained[0]}` : `${path} no longer defines`;
    const takesIt = (source: Source) =>
      source === after || !source.lines.some((line) => definitionOn(line)?.name === name && !line.includes('require('));
    return [after, ...importers]
      .filter(takesIt)
      .flatMap((source) => usesOf(source, name, `still uses ${name}, which ${fate}.`));
  });
}

/** Names that a file now uses from another changed file, without importing them. */
function unimportedNames({ before }: Version, after: Source, versions: readonly Version[]): LooseEnd[] {
  if (!isScript(after.path)) return [];
  const text = after.lines.join('\n');
  const imports = (text.match(/^import\b[^;]*?['"]|^(const|let|var)\b[^;=]*= *require/gm) ?? []).join('\n');
  return versions.flatMap((other) =>
    topLevelNames(other.after).flatMap((name) => {
      const pattern = wholeWord(name);
      const isNew = pattern.test(text) && !before?.lines.some((line) => pattern.test(line));
      const isBound =
        pattern.test(imports) ||
        text.includes(`.${name}`) ||
        after.lines.some((line) => definitionOn(line)?.name === name);
      if (!isNew || isBound) return [];
      const message = `uses ${name} without importing it from '${specifierFor(after.path, other.path)}'. Add the import.`;
      return [{ path: after.path, line: 1, message }];
    }),
  );
}
