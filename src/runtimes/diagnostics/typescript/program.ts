// `tsc` for a project whose own is a native program: Lathe's TypeScript checks the types, and writes nothing.
import { utf8 } from '../../../core/bytes';
import { Failure } from '../../../core/failure';
import { someOf } from '../../../core/format';
import { Refusal } from '../../gaps';
import { lastOf, readFlags } from '../../node/flags';
import { absolute, foldersUp, kindAt } from '../../node/tree';
import type { Invocation, Program } from '../../program';
import { compileProject } from './typescript';

const GRAMMAR = { valued: ['project'], short: { p: 'project', b: 'build' } };

/** These cannot change what a check finds in the project's own files. */
const MOOT = /^(project|build|noEmit|pretty|incremental|skipLibCheck|force|verbose)$/;

const NATIVE = "the project's tsc is a native program";

export const tscProgram: Program = async (invocation) => {
  const { argv, cwd, work } = invocation;
  const joined = argv
    .slice(1)
    .join('\0')
    .replace(/\0(true|false)(?=\0|$)/g, '=$1');
  const flags = readFlags(joined ? joined.split('\0') : [], GRAMMAR);
  const isBuild = flags.values.has('build');
  const option = [...flags.values.keys()].find((name) => !MOOT.test(name));
  if (option) throw new Refusal(`${NATIVE}, and Lathe's own has no --${option}`);
  if (flags.operands.length && !isBuild) throw new Refusal(`${NATIVE}, and Lathe's own checks only whole projects`);

  const named = flags.operands.length ? flags.operands : [lastOf(flags, 'project')];
  const configs = await Promise.all(named.map((name) => configFor(name, invocation)));
  const mayEmit = !['', 'true'].includes(lastOf(flags, 'noEmit') ?? 'false');
  const compiled = await compileProject(work, { configs, isBuild, mayEmit, cwd });
  if (compiled.wouldEmit) throw new Refusal(`${NATIVE}, and Lathe's own only checks types, as with --noEmit`);
  invocation.onGap({ kind: 'difference', text: `${NATIVE}, so Lathe's TypeScript ${compiled.version} did the check` });
  if (compiled.missing.length)
    invocation.onGap({ kind: 'refusal', text: `these are not installed: ${someOf(compiled.missing)}` });
  invocation.stdout(utf8(compiled.errors));
  return Number(Boolean(compiled.errors || compiled.missing.length));
};

/** `name` is a tsconfig or its folder. Without one, it is the nearest at or above the working folder. */
async function configFor(name: string | undefined, { cwd, machine }: Invocation): Promise<string> {
  const given = absolute(cwd, name ?? '.');
  const folders = name ? [given] : foldersUp(cwd);
  for (const file of [given, ...folders.map((folder) => `${folder}/tsconfig.json`)]) {
    if ((await kindAt(machine, file)) === 'file') return file;
  }
  throw new Failure('not_found', `There is no tsconfig.json at ${given}.`);
}
