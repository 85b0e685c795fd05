// git add, rm and mv
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { childOf, isWithin, nameOf, type Path } from '../../../core/path';
import { placeOf } from '../../../workspace/tree';
import { readIndex } from '../database/staging';
import { EXECUTABLE, FILE, isRegular, versionOf } from '../database/trees';
import { findToStage, stage, type ToStage } from '../operations/stage';
import { pathFrom, pathspec, requireMatches } from '../pathspec';
import { unsupported } from '../repository';
import { checkOut } from '../worktree/checkout';
import { stagedChanges } from '../worktree/compare';
import { scan } from '../worktree/scan';
import { isOutOfSight } from '../worktree/working-file';
import { type Command, oneOf, pathsOf, UsageFailure } from './command';

export const add: Command = {
  options: 'all|A update|u force|f dry-run|n verbose|v chmod=',
  changes: (args) => !args.has('dry-run'),
  async run(args, { repo, folder, print, tell }) {
    const paths = pathsOf(args);
    if (!paths.length && !args.has('all') && !args.has('update'))
      return tell("Nothing specified, nothing added. Did you mean 'git add .'?");
    const spec = pathspec(paths, folder);
    const found = await findToStage(repo, spec, { trackedOnly: args.has('update'), force: args.has('force') });
    let { wanted } = found;
    if (args.has('chmod')) {
      const mode = oneOf('--chmod', args.get('chmod') ?? '', ['+x', '-x']) === '+x' ? EXECUTABLE : FILE;
      const changed = new Set(wanted.map(({ path }) => path));
      const { entries } = (await readIndex(repo)).index;
      const same = entries.filter((entry) => isRegular(entry) && spec.matches(entry.path) && !changed.has(entry.path));
      wanted = [...wanted, ...same.map((entry) => ({ path: entry.path, version: versionOf(entry) }))].map((one) => ({
        ...one,
        mode,
      }));
    }
    const { warnings } = args.has('dry-run') ? { warnings: [] } : await stage(repo, wanted);
    if (args.has('verbose') || args.has('dry-run')) {
      print(wanted.map(({ path, file, version }) => `${file || version ? 'add' : 'remove'} '${path}'\n`).join(''));
    }
    for (const warning of [...found.warnings, ...warnings]) tell(`warning: ${warning}`);
  },
};

export const rm: Command = {
  options: 'cached r force|f ignore-unmatch quiet|q',
  changes: true,
  async run(args, { repo, folder, print }) {
    if (!pathsOf(args).length) throw new UsageFailure('git rm needs the files to remove.');
    const spec = pathspec(pathsOf(args), folder);
    const { index } = await readIndex(repo);
    const entries = [...index.paths.values()].filter(({ path }) => spec.matches(path));
    if (!args.has('ignore-unmatch'))
      requireMatches(
        spec,
        entries.map(({ path }) => path),
      );
    const whole = spec.items.find(
      ({ path, wild }) => !wild && !index.paths.has(path) && entries.some((entry) => isWithin(entry.path, path)),
    );
    if (whole && !args.has('r')) throw new Failure('invalid', `not removing '${whole.given}' recursively without -r.`);
    const staged = new Set((await stagedChanges(repo)).map(({ path }) => path));
    const { changed } = await scan(repo, { spec, untracked: 'no' });
    const edited = new Set(changed.filter(({ to }) => to).map(({ path }) => path));
    const isAtRisk = (path: Path) =>
      args.has('cached') ? staged.has(path) && edited.has(path) : staged.has(path) || edited.has(path);
    const atRisk = entries.map(({ path }) => path).filter(isAtRisk);
    if (atRisk.length && !args.has('force')) {
      throw new Failure(
        'conflict',
        `${someOf(atRisk)} has changes that are not committed. Use -f to remove it anyway.`,
      );
    }
    if (!args.has('cached'))
      await checkOut(
        repo,
        entries.map((entry) => ({ path: entry.path, from: entry, to: null })),
      );
    await stage(
      repo,
      entries.map(({ path }) => ({ path })),
      { drafted: !args.has('cached') },
    );
    if (!args.has('quiet')) print(entries.map(({ path }) => `rm '${path}'\n`).join(''));
  },
};

export const mv: Command = {
  options: '',
  changes: true,
  async run(args, { repo, folder, moveAfterwards }) {
    const sources = pathsOf(args).map((given) => pathFrom(folder, given));
    const destination = sources.pop();
    if (destination === undefined || !sources.length) throw new UsageFailure('Usage: git mv SOURCE… DESTINATION');
    const isRespelled =
      sources.length === 1 && (await placeOf(repo.files, destination, sources[0] as Path)) === 'respelled';
    const isInto = !isRespelled && (await repo.files.stat(destination))?.kind === 'folder';
    if (sources.length > 1 && !isInto) throw new Failure('invalid', `${destination} is not a folder.`);
    const { entries } = (await readIndex(repo)).index;
    const wanted: ToStage[] = [];
    for (const source of sources) {
      const target = isInto ? childOf(destination, nameOf(source)) : destination;
      const tracked = entries.filter(({ path }) => isWithin(path, source));
      if (!tracked.length || !(await repo.files.stat(source)))
        throw new Failure('not_found', `${source} is not a tracked file.`);
      if (!isRespelled && (await repo.files.stat(target)))
        throw new Failure('exists', `${target} already exists, and a move never overwrites.`);
      if (isWithin(target, source) || (await isOutOfSight(repo, target)))
        throw new Failure('invalid', `${source} cannot be moved to ${target}.`);
      for (const entry of tracked) {
        if (entry.stage) throw new Failure('conflict', `${entry.path} is in conflict. Resolve and stage it first.`);
        if (!isRegular(entry) || (await isOutOfSight(repo, entry.path)))
          throw unsupported(`moving ${entry.path}, which the browser cannot see`);
        wanted.push(
          { path: entry.path },
          { path: (target + entry.path.slice(source.length)) as Path, version: versionOf(entry) },
        );
      }
      moveAfterwards(source, target);
    }
    await stage(repo, wanted, { drafted: true });
  },
};
