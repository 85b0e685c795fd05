// Runs one git command. It happens whole or not at all: its writes and intents are passed on only when it succeeds.
import { Failure } from '../../core/failure';
import { type Path, ROOT } from '../../core/path';
import type { Intent } from '../../core/proposal';
import { Layer } from '../../workspace/layer';
import { moveTree } from '../../workspace/tree';
import type { Work } from '../../workspace/workspace';
import { add, mv, rm } from './commands/add';
import { blame } from './commands/blame';
import { branch } from './commands/branch';
import { type Command, type Context, parseArguments, UsageFailure } from './commands/command';
import { commit } from './commands/commit';
import { diff } from './commands/diff';
import { checkIgnore, lsFiles, lsTree } from './commands/files';
import { log, reflog, revList, shortlog, stash } from './commands/log';
import { cherryPick, merge, revert } from './commands/merge';
import { config, mergeBase, revParse } from './commands/plumbing';
import { describe, forEachRef, showRef, symbolicRef, tag } from './commands/refs';
import { fetch, pull, push, remote } from './commands/remotes';
import { reset, restore } from './commands/restore';
import { show } from './commands/show';
import { status } from './commands/status';
import { checkout, switchCommand } from './commands/switch';
import { openRepository } from './repository';

export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.entries({
    status,
    diff,
    log,
    show,
    blame,
    add,
    rm,
    mv,
    restore,
    reset,
    commit,
    branch,
    switch: switchCommand,
    checkout,
    merge,
    revert,
    'cherry-pick': cherryPick,
    fetch,
    pull,
    push,
    remote,
    tag,
    config,
    stash,
    reflog,
    shortlog,
    describe,
    'rev-list': revList,
    'rev-parse': revParse,
    'ls-files': lsFiles,
    'ls-tree': lsTree,
    'merge-base': mergeBase,
    'check-ignore': checkIgnore,
    'for-each-ref': forEachRef,
    'show-ref': showRef,
    'symbolic-ref': symbolicRef,
  }),
);

/** Those of which only the part that reads is here. */
const ONLY_READING = ['stash', 'tag', 'remote', 'config'];

export const WHAT_WORKS = `${[...COMMANDS.keys()].filter((name) => !ONLY_READING.includes(name)).join(', ')}; and only for listing, ${ONLY_READING.join(', ')}`;

/** For commands that are not here, what does their job. */
const INSTEAD = new Map([
  ['grep', 'use rg'],
  ['cat-file', 'use "git show REVISION:PATH"'],
  ['diff-tree', 'use "git show --format= --name-status"'],
  ['clean', 'list the files with "git status --short", and remove them with rm'],
  ['apply', 'edit the files'],
]);

export type Setting = Omit<Context, 'repo' | 'moveAfterwards'> & {
  signal?: AbortSignal;
  /** From `git -c`. */
  overrides?: [string, string][];
};

/** Resolves to the exit code. */
export async function runGit(work: Work, [name = '', ...argv]: readonly string[], setting: Setting): Promise<number> {
  const command = COMMANDS.get(name);
  if (!command) {
    const wayOut = INSTEAD.get(name) ?? 'run it on your computer';
    throw new UsageFailure(`git ${name} is not supported in Lathe: ${wayOut}. What works here: ${WHAT_WORKS}.`);
  }
  const args = parseArguments(name, command.options, argv);
  const changes = typeof command.changes === 'function' ? command.changes(args) : command.changes;
  if (changes && work.readOnly) throw new Failure('permission', `${work.readOnly}, so git ${name} was not run.`);
  const layer = new Layer(work.raw);
  const intents: Intent[] = [];
  const moves: [Path, Path][] = [];
  const trial: Work = {
    ...work,
    raw: layer,
    touched: () => [...work.touched(), ...layer.paths],
    intend: (intent) => intents.push(intent),
  };
  const repo = await openRepository(changes ? trial : work, setting.signal, setting.overrides);
  const code = await command.run(args, { ...setting, repo, moveAfterwards: (from, to) => moves.push([from, to]) });
  for (const [from, to] of moves) await moveTree(work.files, from, to, setting.signal);
  await layer.passOn(work.raw);
  for (const intent of intents) work.intend(intent);
  return typeof code === 'number' ? code : 0;
}

/** For the tools and the panel: all that the command says, from the top of the folder. Failures are thrown. */
export async function gitOutput(
  work: Work,
  argv: readonly string[],
  options: Partial<Pick<Setting, 'signal' | 'progress'>> = {},
) {
  let output = '';
  await runGit(work, argv, {
    folder: ROOT,
    print: (text) => {
      output += typeof text === 'string' ? text : new TextDecoder().decode(text);
    },
    tell: (line) => {
      output += `${line}\n`;
    },
    progress: () => {},
    readInput: async () => '',
    ...options,
  });
  return output.replace(/\n$/, '');
}
