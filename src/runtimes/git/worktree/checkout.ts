// Writes versions from the repository into the working tree, without losing work that is not committed.
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { mapParallel } from '../../../core/parallel';
import { ancestorsOf, nameOf, type Path } from '../../../core/path';
import { Ignores } from '../../../workspace/ignore/ignores';
import { ListedSpellings, Twins } from '../../../workspace/spellings';
import { removeTree, walk } from '../../../workspace/tree';
import { readIndex, stagedAt } from '../database/staging';
import { type Difference, EXECUTABLE, LINK, SUBMODULE, sameVersion } from '../database/trees';
import { exactly } from '../pathspec';
import { type Repository, unsupported } from '../repository';
import { refuseFilter, toWorkingFile } from './convert';
import { scan } from './scan';
import { isOutOfSight } from './working-file';

const wouldOverwrite = (what: string, paths: readonly Path[], wayOut: string) =>
  new Failure(
    'conflict',
    `${what} would be overwritten: ${someOf([...new Set(paths)], 20)}. Nothing was changed. ${wayOut}`,
  );

export const localChangesInTheWay = (paths: readonly Path[]) =>
  wouldOverwrite('Local changes', paths, 'Commit or restore them first.');

/** Those of `differences` that the index does not have yet. Fails if it holds something else for one of them. */
export async function stillToApply(repo: Repository, differences: readonly Difference[]): Promise<Difference[]> {
  const { index } = await readIndex(repo);
  const open = differences.filter(({ path, to }) => !sameVersion(stagedAt(index, path), to));
  const staged = open.filter(({ path, from }) => !sameVersion(stagedAt(index, path), from)).map(({ path }) => path);
  const moving = new Set(open.map(({ path }) => path));
  const arriving = exactly(open.filter(({ from }) => !from).map(({ path }) => path));
  const displaced = [...index.paths.keys()].filter((path) => !moving.has(path) && arriving.enters(path));
  if (staged.length || displaced.length) throw localChangesInTheWay([...staged, ...displaced]);
  return open;
}

/** Fails if a working file that `differences` would replace holds something that git does not. */
export async function refuseToLoseWork(repo: Repository, differences: readonly Difference[]): Promise<void> {
  const leaving = new Set(differences.filter(({ from }) => from).map(({ path }) => path));
  const { changed } = await scan(repo, { spec: exactly([...leaving]), untracked: 'no' });
  const edited = changed.filter(({ path, to }) => to && leaving.has(path)).map(({ path }) => path);
  if (edited.length) throw localChangesInTheWay(edited);
  const ignores = new Ignores(repo.files);
  const leavingTwins = new Twins(leaving);
  const listed = new ListedSpellings(repo.files);
  const untracked = await mapParallel(differences, async ({ path, to }) => {
    if (!to || to.mode === SUBMODULE) return [];
    const inTheWay = await mapParallel(await filesInTheWay(repo, path), async (file) =>
      leavingTwins.of(file).length ? listed.resolve(file) : file,
    );
    const strangers = inTheWay.filter((file) => !leaving.has(file));
    // Git replaces an ignored file. Here its loss is shown in the review, and can be undone.
    return strangers.length === 1 && strangers[0] === path && (await ignores.isIgnored(path, 'file')) ? [] : strangers;
  });
  if (untracked.flat().length) throw wouldOverwrite('Untracked files', untracked.flat(), 'Move or remove them first.');
}

async function filesInTheWay({ files }: Repository, path: Path): Promise<Path[]> {
  const found = await files.stat(path);
  if (found?.kind === 'file') return [path];
  if (found) return (await walk(files, path)).filter(({ kind }) => kind === 'file').map((file) => file.path);
  for (const above of ancestorsOf(path)) if ((await files.stat(above))?.kind === 'file') return [above];
  return [];
}

/** Makes the working files what `to` says, and returns what the person should know about it. */
export async function checkOut(repo: Repository, differences: readonly Difference[]): Promise<string[]> {
  const { files, config } = repo;
  await refuseWhatCannotBeWritten(repo, differences);
  const gone = differences.filter(({ to }) => !to);
  const folders = new Set(differences.flatMap(({ path, to }) => (to ? ancestorsOf(path) : [])));
  for (const path of [...gone.map((difference) => difference.path), ...folders]) {
    if ((await files.stat(path))?.kind === 'file') await files.remove(path);
  }
  const write = async ({ path, to }: Difference) => {
    repo.signal?.throwIfAborted();
    if (!to) return;
    if (to.mode === SUBMODULE) return files.makeFolder(path);
    await refuseFilter(repo, path);
    if ((await files.stat(path))?.kind === 'folder') await removeTree(files, path);
    await files.write(path, await toWorkingFile(repo, path, await repo.objects.readAs('blob', to.oid)));
  };
  const emptied = new Set(gone.flatMap(({ path }) => [...ancestorsOf(path), path]));
  // The attributes that arrive decide how the other files are written.
  const isRules = ({ path }: Difference) => nameOf(path) === '.gitattributes';
  await mapParallel(differences.filter(isRules), write);
  repo.loaded.attributes = undefined;
  await mapParallel(
    differences.filter((difference) => !isRules(difference)),
    write,
  );
  for (const folder of [...emptied].sort().reverse()) {
    if ((await files.stat(folder))?.kind === 'folder' && !(await files.list(folder)).length) await files.remove(folder);
  }
  const remoded = differences.filter(({ from, to }) => to && (from?.mode === EXECUTABLE) !== (to.mode === EXECUTABLE));
  if (!remoded.length || config.flag('core.filemode') === false) return [];
  const names = someOf(remoded.map(({ path }) => path));
  return [`The browser cannot change the executable bit of ${names}. Set it with chmod on your computer.`];
}

async function refuseWhatCannotBeWritten(repo: Repository, differences: readonly Difference[]): Promise<void> {
  const { config } = repo;
  if (config.flag('core.sparsecheckout')) throw unsupported('changing files in a sparse checkout');
  const spellings = new Map<string, Path>();
  for (const { path, from, to } of differences) {
    if (await isOutOfSight(repo, path))
      throw unsupported(`changing ${path.toWellFormed()}, whose name the browser refuses`);
    if ((from?.mode === LINK || to?.mode === LINK) && config.flag('core.symlinks') !== false) {
      throw unsupported(`changing the symbolic link ${path}`);
    }
    if (!to) continue;
    const twin = config.flag('core.ignorecase') && spellings.get(path.toLowerCase());
    if (twin) throw unsupported(`changing both ${twin} and ${path}, which are one file on this disk`);
    spellings.set(path.toLowerCase(), path);
  }
}
