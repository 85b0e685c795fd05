// Carries a rename or a move through to the files that use what changed. It has one right result, so it is not left
// to a model, which would have to write every one of those files again.
import { definitionOn, namesDefinedIn } from '../../core/direct/blocks';
import { isProseFile, type Wish, wholeWord } from '../../core/direct/wish';
import { literal } from '../../core/literal';
import type { Path } from '../../core/path';
import { importersOf, importsOf, moduleNameOf, specifierFor } from './imports';
import type { Version } from './loose-ends';
import type { Project, Source } from './project';

const MOST_FILES = 200;

/** Line `index`, from 0, is to be passed through `edit`. */
export type LineEdit = { path: Path; index: number; edit(line: string): string };

/** Only once the Draft defines the new name where the disk has the old one. */
export async function followRename(project: Project, versions: readonly Version[], { renaming }: Wish) {
  if (!renaming) return [];
  const { from, to } = renaming;
  const defines = (source: Source | undefined, name: string) => namesDefinedIn(source?.lines ?? []).has(name);
  const home = versions.find(
    ({ before, after }) => defines(before, from) && defines(after, to) && !defines(after, from),
  );
  if (!home?.after) return [];
  // A plain word is said in many senses, so it is followed only through imports, and never in prose or as a key.
  const isPlain = /^[a-z]+$/.test(from);
  const holders = isPlain ? [] : (await project.holders(from)).filter((path) => !isProseFile(path));
  const importers = (await importersOf(project, home.path)).map(({ source }) => source);
  const users = new Set([home.after, ...importers, ...(await project.readAll(holders.slice(0, MOST_FILES)))]);
  const hasItsOwn = ({ lines }: Source) =>
    lines.some((line) => definitionOn(line)?.name === from && !/require\(|^\s*\w+:/.test(line));
  const skipped = isPlain
    ? `(['"])(?:(?!\\1).)*\\1|(?://|# ).*|^from \\S+|(?<![.]|${moduleNameOf(home.path).replace(/\W/g, '.')})\\.${from}|${from}(?=: )`
    : `(['"])\\.\\.?/(?:(?!\\1).)*\\1|^from \\S+`;
  const word = wholeWord(from);
  const pattern = new RegExp(`${skipped}|(${word.source})`, 'gu');
  const edit = (line: string) => line.replace(pattern, (whole, _quote, name) => (name ? to : whole));
  return [...users]
    .filter((source) => !hasItsOwn(source))
    .flatMap(({ path, lines }) =>
      lines.flatMap((line, index): LineEdit[] => (word.test(line) ? [{ path, index, edit }] : [])),
    );
}

/** `moves` leads from each moved file's old path to its new one. */
export async function followMoves(project: Project, moves: ReadonlyMap<Path, Path>): Promise<LineEdit[]> {
  const oldPathOf = new Map([...moves].map(([from, to]) => [to, from]));
  const pathsBefore = new Set([...project.paths].map((path) => oldPathOf.get(path) ?? path));
  const importers = await Promise.all([...moves.keys()].map((from) => importersOf(project, from, pathsBefore)));
  const sources = new Set([
    ...importers.flat().map(({ source }) => source),
    ...(await project.readAll([...moves.values()])),
  ]);
  return [...sources].flatMap((source) => {
    const working = new Set(importsOf(source, project.paths).flatMap(({ index, target }) => (target ? [index] : [])));
    const asBefore = { ...source, path: oldPathOf.get(source.path) ?? source.path };
    return importsOf(asBefore, pathsBefore).flatMap(({ index, specifier, target }): LineEdit[] => {
      if (!target || working.has(index)) return [];
      const next = specifierFor(source.path, moves.get(target) ?? target, specifier);
      const written = new RegExp(`(?<=['"]|^\\s*from )${literal(specifier)}(?=['" ])`);
      return [{ path: source.path, index, edit: (line) => line.replace(written, () => next) }];
    });
  });
}
