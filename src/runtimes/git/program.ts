// `git` in the terminal.
import { type Bytes, utf8 } from '../../core/bytes';
import { Failure, toFailure } from '../../core/failure';
import { ancestorsOf, childOf, isInGit, MOUNT, type Path, parsePath } from '../../core/path';
import type { Invocation, Program } from '../program';
import { UsageFailure } from './commands/command';
import { runGit, WHAT_WORKS } from './run';

const HELP = `This is Lathe's own git. It has: ${WHAT_WORKS}.\n`;

/** What `git -c` may set. There is no pager and no colour here, so those settings change nothing. */
const SETTABLE = /^(user\.(name|email)|core\.(quotepath|pager)|commit\.gpgsign|color\.\w+|pager\.\w+|advice\.\w+)$/;

export const git: Program = async (invocation) => {
  try {
    return await run(invocation);
  } catch (error) {
    invocation.signal.throwIfAborted();
    const { type, message } = toFailure(error);
    const isUsage = error instanceof UsageFailure;
    const isMild = type === 'conflict' || message.includes('nothing to commit');
    invocation.stderr(utf8(`${isUsage || isMild ? 'error' : 'fatal'}: ${message}\n`));
    return isUsage ? 129 : isMild ? 1 : 128;
  }
};

async function run({ argv, cwd, env, stdin, stdout, stderr, signal, machine, work }: Invocation): Promise<number> {
  const print = (output: string | Bytes) => void stdout(typeof output === 'string' ? utf8(output) : output);
  const tell = (line: string) => void stderr(utf8(`${line}\n`));
  const args = argv.slice(1);
  const overrides: [string, string][] = [];
  let place = cwd;
  while (args[0]?.startsWith('-') && !['--version', '--help', '-h'].includes(args[0])) {
    const option = args.shift();
    if (option === '-C') place = absolute(place, args.shift() ?? '');
    else if (option === '-c') overrides.push(parseOverride(args.shift() ?? ''));
    else if (option !== '--no-pager' && option !== '-P')
      throw new UsageFailure(`unknown option '${option}'. Before a command, git takes -C, -c and --no-pager.`);
  }
  const [name = 'help'] = args;
  if (['help', '--help', '-h', 'version', '--version'].includes(name)) {
    print(name.endsWith('version') ? 'git version 2 (Lathe)\n' : HELP);
    return 0;
  }
  const variable = Object.keys(env).find((key) => /^GIT_(DIR|WORK_TREE|INDEX_FILE|AUTHOR_|COMMITTER_)/.test(key));
  if (variable) throw new UsageFailure(`${variable} is not supported here. Unset it; for an author, use --author.`);
  const readInput = async (file: string) =>
    new TextDecoder().decode(file === '-' ? stdin : await machine.read(absolute(place, file).slice(1) as Path));
  return runGit(work, args, {
    folder: await folderAt(place, work),
    print,
    tell,
    progress: tell,
    readInput,
    signal,
    overrides,
  });
}

function absolute(from: string, given: string): string {
  const parts: string[] = [];
  for (const part of (given.startsWith('/') ? given : `${from}/${given}`).split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

function parseOverride(text: string): [string, string] {
  const [, key = '', value = 'true'] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  if (!SETTABLE.test(key.toLowerCase())) throw new UsageFailure(`git -c ${key} is not supported here.`);
  return [key.toLowerCase(), value];
}

async function folderAt(place: string, { raw }: Invocation['work']): Promise<Path> {
  if (!`${place}/`.startsWith(`${MOUNT}/`))
    throw new Failure('not_found', `not a git repository: ${place} is outside ${MOUNT}.`);
  const folder = parsePath(place);
  if (isInGit(folder) || (await raw.stat(folder))?.kind !== 'folder')
    throw new Failure('not_found', `cannot run in ${place}.`);
  for (const above of folder ? [...ancestorsOf(folder), folder] : []) {
    if (await raw.stat(childOf(above, '.git'))) {
      throw new Failure(
        'invalid',
        `${above} is a repository or submodule of its own. Open that folder to use git in it.`,
      );
    }
  }
  return folder;
}
