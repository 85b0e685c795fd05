// git status
import { someOf } from '../../../core/format';
import { type Path, ROOT } from '../../../core/path';
import { HOW_TO_FINISH } from '../operations/unfinished-merge';
import { quoted, relativeTo } from '../output/names';
import { branchLine, longStatus, shortRows } from '../output/status';
import { pathspec } from '../pathspec';
import type { Repository } from '../repository';
import { type Status, statusOf } from '../status';
import { filterOf } from '../worktree/convert';
import { unseenWarnings } from '../worktree/working-file';
import { type Command, oneOf, pathsOf } from './command';

export const status: Command = {
  options: 'short|s branch|b porcelain? long untracked-files|u? ignored no-renames z',
  async run(args, { repo, folder, print, tell }) {
    const isPorcelain = args.has('porcelain') || args.has('z');
    oneOf('--porcelain', args.get('porcelain') ?? '', ['', 'v1', '1']);
    const wanted = args.get('untracked-files') ?? repo.config.get('status.showuntrackedfiles') ?? 'normal';
    const found = await statusOf(repo, {
      spec: pathspec(pathsOf(args), folder),
      untracked: oneOf('--untracked-files', wanted || 'all', ['no', 'normal', 'all']),
      renames: !args.has('no-renames'),
      ignored: args.has('ignored'),
    });
    const shown = { ...found, ignored: args.has('ignored') ? found.ignored : [] };
    const isShort = (isPorcelain || args.has('short')) && !args.has('long');
    const name = (path: Path) => quoted(repo, relativeTo(isPorcelain ? ROOT : folder, path), isShort);
    if (isShort) {
      const lines = shortRows(shown).map(({ code, path, renamedFrom }) => {
        if (args.has('z')) return `${code} ${path}${renamedFrom ? `\0${renamedFrom}` : ''}`;
        return `${code} ${renamedFrom ? `${name(renamedFrom)} -> ` : ''}${name(path)}`;
      });
      const all = args.has('branch') ? [branchLine(shown), ...lines] : lines;
      print(all.map((line) => line + (args.has('z') ? '\0' : '\n')).join(''));
    } else print(`${longStatus(shown, name)}\n`);
    for (const caveat of await caveatsOf(repo, found)) tell(`warning: ${caveat}`);
  },
};

/** What a status cannot be trusted for, or what cannot be done after it. */
export async function caveatsOf(repo: Repository, { unstaged, unseen }: Status): Promise<string[]> {
  const wayOn = repo.unfinished === 'merge' ? HOW_TO_FINISH : 'Finish or abort it with git on your computer.';
  const caveats = repo.unfinished ? [`A ${repo.unfinished} is in progress. ${wayOn}`] : [];
  const filtered = new Map<string, Path[]>();
  for (const { path, file } of unstaged.slice(0, 200)) {
    const filter = file && (await filterOf(repo, path));
    if (filter) filtered.set(filter, [...(filtered.get(filter) ?? []), path]);
  }
  for (const [filter, paths] of filtered) {
    caveats.push(`Lathe does not support ${filter}, so it cannot stage ${someOf(paths)}, nor be sure that it changed.`);
  }
  return [...caveats, ...unseenWarnings(unseen)];
}
