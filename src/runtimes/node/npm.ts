// npm, and yarn and pnpm as far as they are the same: runs a package's scripts and programs, and installs nothing.

import { utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { shellWord } from '../../core/shell-word';
import { Refusal } from '../gaps';
import type { Invocation, Program } from '../program';
import { allOf, type Flags, lastOf, readFlags } from './flags';
import { NODE_PATH } from './job';
import { absolute, manifestAt } from './tree';
import { type Package, packagesFor } from './workspaces';

const NPM_VERSION = '10.9.3';

const GRAMMAR = {
  valued: ['prefix', 'workspace', 'filter', 'loglevel'],
  short: {
    s: 'silent',
    q: 'silent',
    quiet: 'silent',
    w: 'workspace',
    ws: 'workspaces',
    r: 'recursive',
    F: 'filter',
    dir: 'prefix',
    C: 'prefix',
    v: 'version',
    cwd: 'prefix',
  },
};

const SHORTHANDS: Record<string, string> = { test: 'test', t: 'test', tst: 'test', start: 'start', stop: 'stop' };

const NEEDS_NETWORK =
  /^(i|install|ci|add|remove|rm|un|uninstall|update|up|upgrade|audit|outdated|view|info|publish|link|dlx|create)$/;

/** Puts the ways of Yarn and pnpm to choose workspaces into npm's words. */
function inNpmWords(tool: string, args: string[]): string[] {
  const [first, second = '', ...rest] = args;
  if (tool === 'yarn' && first === 'workspace') return ['--workspace', second, ...rest];
  if (tool === 'yarn' && first === 'workspaces' && second === 'run') return ['--workspaces', 'run', ...rest];
  if (tool === 'yarn' && first === 'workspaces' && second === 'foreach') return ['--recursive', ...rest];
  // Its options may also stand between `run` and the script.
  if (tool === 'pnpm' && first === 'run' && second.startsWith('-')) return args.slice(1);
  return args;
}

export const npm: Program = async (invocation) => {
  const [tool = 'npm', ...args] = invocation.argv;
  const flags = readFlags(inNpmWords(tool, args), { ...GRAMMAR, stopsAtOperand: tool !== 'npm' });
  const [command = tool === 'yarn' ? 'install' : 'help', ...operands] = flags.operands;
  const say = (text: string) => {
    invocation.stdout(utf8(`${text}\n`));
    return 0;
  };
  const exec = (words: string[], cwd = invocation.cwd) =>
    invocation.shell(['npx', ...words].map(shellWord).join(' '), { ...invocation, cwd });
  const choice = {
    start: absolute(invocation.cwd, lastOf(flags, 'prefix') ?? '.'),
    wanted: allOf(flags, 'workspace', 'filter'),
    all: flags.values.has('workspaces') || flags.values.has('recursive'),
  };
  const isForSeveral = choice.all || choice.wanted.length > 0;
  if (flags.values.has('version') && !flags.operands.length) return say(NPM_VERSION);
  const isExec = command === 'exec' || command === 'x';
  if (isExec && !isForSeveral) return exec(operands, choice.start);
  if (NEEDS_NETWORK.test(command)) throw new Refusal(`${tool} ${command} needs the network, which the terminal lacks`);
  const isRun = command === 'run' || command === 'run-script';
  if (tool === 'npm' && !isRun && !isExec && !SHORTHANDS[command] && command !== 'ls' && command !== 'list') {
    throw new Refusal(`this npm has run, test, start, exec and ls, and not ${command}`);
  }
  const [script, ...rest] = isRun ? operands : [SHORTHANDS[command] ?? command, ...operands];
  let worst = 0;
  for (const one of await packagesFor(invocation, choice)) {
    const { scripts = {} } = one.manifest;
    if (isExec) worst = (await exec(operands, one.folder)) || worst;
    else if (!isRun && (command === 'ls' || command === 'list')) say(await listing(invocation, one));
    else if (!script)
      say(
        Object.entries(scripts)
          .map(([name, line]) => `  ${name}\n    ${line}`)
          .join('\n'),
      );
    else if (Object.hasOwn(scripts, script)) worst = (await runScript(invocation, flags, one, script, rest)) || worst;
    else if (flags.values.has('recursive') || flags.values.has('filter')) continue;
    else if (tool !== 'npm' && !isRun) return exec([script, ...rest], one.folder);
    else if (!flags.values.has('if-present')) {
      const others = Object.keys(scripts).join(', ') || 'none';
      throw new Failure(
        'not_found',
        `Missing script: "${script}". The scripts in ${one.folder}/package.json: ${others}.`,
      );
    }
  }
  return worst;
};

async function listing({ machine }: Invocation, { folder, manifest }: Package): Promise<string> {
  const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).sort();
  const lines = names.map(async (name) => {
    const installed = await manifestAt(machine, absolute(`${folder}/node_modules`, name));
    return installed ? `+-- ${name}@${installed.version}` : `+-- UNMET DEPENDENCY ${name}`;
  });
  return [`${manifest.name ?? ''}@${manifest.version ?? ''} ${folder}`, ...(await Promise.all(lines))].join('\n');
}

const variables = (prefix: string, entries: [string, unknown][]) =>
  Object.fromEntries(entries.map(([name, value]) => [`${prefix}_${name.replaceAll('-', '_')}`, String(value)]));

async function runScript(
  invocation: Invocation,
  flags: Flags,
  { folder, manifest }: Package,
  script: string,
  args: string[],
) {
  const { name = '', version = '', scripts = {} } = manifest;
  for (const event of [`pre${script}`, script, `post${script}`].filter((one) => scripts[one])) {
    const own = event === script ? args.filter((arg, at) => at || arg !== '--') : [];
    const line = [scripts[event], ...own.map(shellWord)].join(' ');
    const title = name && version ? `${name}@${version} ${event}` : event;
    if (!flags.values.has('silent')) invocation.stdout(utf8(`\n> ${title}\n> ${line}\n\n`));
    const env = {
      ...invocation.env,
      ...variables('npm_package_config', Object.entries(manifest.config ?? {})),
      ...variables(
        'npm_config',
        [...flags.values].map(([option, values]) => [option, values.at(-1) || true]),
      ),
      ...{ INIT_CWD: invocation.cwd, NODE: NODE_PATH, npm_lifecycle_event: event },
      ...{ npm_package_name: name, npm_package_version: version, npm_package_json: `${folder}/package.json` },
    };
    const code = await invocation.shell(line, { cwd: folder, env });
    if (code) return code;
  }
  return 0;
}
