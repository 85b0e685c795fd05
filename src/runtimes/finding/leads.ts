// Follows leads from one place in the code to others: what it calls, who uses a name, and where a log points.
import { definitionOn, indentOf } from '../../core/direct/blocks';
import { isProseFile, isTestFile, wholeWord } from '../../core/direct/wish';
import { MOUNT, type Path } from '../../core/path';
import { importsOf } from './imports';
import { linesIn, type Part, partAround } from './parts';
import type { Project, Source } from './project';

const MOST_IMPORTS = 20;
const MOST_HOLDERS = 200;
const MOST_PLACES = 6;

/** The definitions that a part uses, from its own file and from the files that this imports. */
export async function definitionsUsedBy(project: Project, part: Part): Promise<Part[]> {
  const body = linesIn(part).filter((line) => !/^\s*(import|from) /.test(line));
  const used = new Set(body.join('\n').match(/[\p{L}_$][\p{L}\d_$]*/gu));
  const imported = await importedBy(project, part.source);
  // An index only passes names on.
  const passedOn = await Promise.all(
    imported.filter(({ path }) => /(index|__init__)\.\w+$/.test(path)).map((index) => importedBy(project, index)),
  );
  return [part.source, ...imported, ...passedOn.flat()].flatMap((source) =>
    source.lines.flatMap((line, index) => {
      const isInside = source === part.source && index >= part.start && index < part.end;
      const name = indentOf(line) || isInside || /\brequire\(/.test(line) ? undefined : definitionOn(line)?.name;
      return name && used.has(name) ? [partAround(source, index)] : [];
    }),
  );
}

export async function importedBy(project: Project, source: Source): Promise<Source[]> {
  const targets = new Set(importsOf(source, project.paths).flatMap(({ target }) => target ?? []));
  const searchable = [...targets].filter((path) => project.searchable.includes(path)).slice(0, MOST_IMPORTS);
  return project.readAll(searchable);
}

/** Where a name is defined, if the project defines it in one place only. */
export async function definitionOf(project: Project, name: string): Promise<Part | undefined> {
  const holders = (await project.holders(name)).filter((path) => !isProseFile(path) && !isTestFile(path));
  const parts: Part[] = [];
  for (const source of await project.readAll(holders.slice(0, MOST_HOLDERS))) {
    const defines = (line: string) =>
      line.includes(name) && definitionOn(line)?.name === name && !line.includes('require(');
    const index = source.lines.findIndex(defines);
    if (index >= 0) parts.push(partAround(source, index));
  }
  return parts.length === 1 ? parts[0] : undefined;
}

/** Each part of a file that says `name`. */
export function partsSaying(source: Source, name: string, most: number): Part[] {
  const pattern = wholeWord(name);
  const indices = source.lines.flatMap((line, index) => (pattern.test(line) ? [index] : []));
  return indices.slice(0, most).map((index) => partAround(source, index));
}

/** The lines of the project that a log or a stack trace names, each once and in its order. */
export async function placesIn(project: Project, log: string): Promise<Part[]> {
  const places = new Map<string, { path: Path; line: number }>();
  const paths = project.searchable;
  for (const [, written = '', line] of log.matchAll(/([\p{L}\d_@./[\]-]{1,300}\.\w+)(?::|", line |\()(\d+)/gu)) {
    if (written.includes('node_modules/')) continue;
    const relative = written.replace(`${MOUNT}/`, '').replace(/^[./]*\//, '');
    const path = paths.find((one) => one === relative) ?? paths.find((one) => written.endsWith(`/${one}`));
    if (path) places.set(`${path}:${line}`, { path, line: Number(line) });
    if (places.size === MOST_PLACES) break;
  }
  const parts = [...places.values()].map(async ({ path, line }) => {
    const source = await project.read(path);
    // What is never closed is reported just past the last line.
    if (!source || line > source.lines.length + 1) return [];
    return [partAround(source, Math.max(0, Math.min(line, source.lines.length) - 1))];
  });
  return (await Promise.all(parts)).flat();
}

/** What a test exercises: the definitions that it uses, and then those that these use. */
export async function codeUnder(project: Project, test: Part): Promise<Part[]> {
  const isCode = ({ source }: Part) => !isTestFile(source.path);
  const first = (await definitionsUsedBy(project, test)).filter(isCode);
  const second = await Promise.all(first.map((part) => definitionsUsedBy(project, part)));
  return [...first, ...second.flat().filter(isCode)];
}
