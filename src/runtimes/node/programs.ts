// The terminal's JavaScript programs.

import { utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import type { Files } from '../../core/files';
import { shellWord } from '../../core/shell-word';
import { Refusal } from '../gaps';
import type { Invocation, Program } from '../program';
import { findScript } from './bins';
import { readFlags } from './flags';
import { node } from './node-command';
import { npm } from './npm';
import type { NodeProgram } from './run';
import { standIn } from './stand-in';
import { absolute, manifestAt, textAt } from './tree';

/** Tools that only wrap the command after them, to measure coverage or set variables. */
const WRAPPERS = ['c8', 'nyc', 'cross-env'];

const npx: NodeProgram = async (invocation, extension) => {
  const { argv, cwd, machine } = invocation;
  const grammar = { valued: ['package'], short: { p: 'package' }, stopsAtOperand: true };
  const [given, ...args] = readFlags(argv.slice(1), grammar).operands;
  if (!given) throw new Failure('invalid', 'Name the program to run, as in npx tsc.');
  const name = given.replace(/(?<=.)@[^/]*$/, '').replace(/^_mocha$/, 'mocha');
  if (isOwn(name)) return programs[name]({ ...invocation, argv: [name, ...args] }, extension);
  if (WRAPPERS.includes(name)) return unwrapped(name, args, invocation);
  const script = await findScript(name, cwd, machine);
  if (!script) {
    invocation.stderr(utf8(`npx: ${name} is not in node_modules, and nothing can be installed here.\n`));
    invocation.onGap({ kind: 'refusal', text: `${name} is not installed` });
    return 127;
  }
  if (await isNativeTypeScript(name, script, machine))
    return (await import('../diagnostics/typescript/program')).tscProgram({ ...invocation, argv: [name, ...args] });
  if (!/\.[cm]?[jt]s$/.test(script) && !/^#!.*\bnode\b/.test(await textAt(machine, script))) {
    throw new Refusal(`${name} is a native program`);
  }
  return node({ ...invocation, argv: ['node', script, ...args] }, extension);
};

/** From version 7, the package's script only starts a program that is written in Go. */
async function isNativeTypeScript(name: string, script: string, machine: Files): Promise<boolean> {
  if (name !== 'tsc' && name !== 'tsgo') return false;
  const manifest = await manifestAt(machine, absolute(script, '../..'));
  return Number.parseInt(manifest?.version ?? '', 10) >= 7;
}

function unwrapped(name: string, args: string[], invocation: Invocation): Promise<number> {
  if (name === 'cross-env') return invocation.shell(['env', ...args].map(shellWord).join(' '), invocation);
  if (args.includes('--check-coverage') || args.includes('--100'))
    throw new Refusal(`${name} cannot check coverage, which is not measured`);
  const start = args.findIndex((arg) => isOwn(arg));
  if (start < 0) throw new Refusal(`${name} needs coverage, which is not measured`);
  invocation.stderr(utf8(`${name}: coverage is not measured here, so the command runs without it.\n`));
  return invocation.shell(args.slice(start).map(shellWord).join(' '), invocation);
}

/** Turns a failure into a message and exit code 1. An abort is the terminal's to report. */
const reporting =
  (program: NodeProgram): NodeProgram =>
  (invocation, extension) =>
    program(invocation, extension).catch((error) => {
      if (invocation.signal.aborted || !(error instanceof Failure)) throw error;
      if (error instanceof Refusal) invocation.onGap({ kind: 'refusal', text: error.message });
      invocation.stderr(utf8(`${invocation.argv[0]}: ${error.message}\n`));
      return 1;
    });

/** A script may start a test runner by its file, to give Node options of its own. */
const nodeOrRunner: NodeProgram = (invocation, extension) => {
  const { argv } = invocation;
  const at = argv.findIndex((arg, index) => index && !arg.startsWith('-'));
  const runner = /node_modules\/(?:\.bin\/_?(vitest|jest|mocha)$|(vitest|jest|mocha)\/(?:bin\/|vitest\.mjs))/.exec(
    argv[at] ?? '',
  );
  const name = runner?.[1] ?? runner?.[2] ?? '';
  if (!isOwn(name)) return node(invocation, extension);
  const env = { ...invocation.env, NODE_OPTIONS: [invocation.env.NODE_OPTIONS, ...argv.slice(1, at)].join(' ') };
  return programs[name]({ ...invocation, env, argv: [name, ...argv.slice(at + 1)] }, extension);
};

export const programs = {
  ...{ vitest: reporting(standIn('vitest')), jest: reporting(standIn('jest')), mocha: reporting(standIn('mocha')) },
  ...{ node: reporting(nodeOrRunner), tsx: reporting(node), 'ts-node': reporting(node), npx: reporting(npx) },
  ...{ npm: reporting(npm), yarn: reporting(npm), pnpm: reporting(npm) },
};

const isOwn = (name: string): name is keyof typeof programs => Object.hasOwn(programs, name);

/** The program that an installed package offers under this name, if one does. */
export async function installedProgram(
  name: string,
  { cwd, machine }: Pick<Invocation, 'cwd' | 'machine'>,
): Promise<Program | undefined> {
  if (!isOwn(name) && !WRAPPERS.includes(name) && !(await findScript(name, cwd, machine))) return undefined;
  return (invocation) => programs.npx({ ...invocation, argv: ['npx', name, ...invocation.argv.slice(1)] });
}
