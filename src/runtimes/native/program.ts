// Runs one of the machine's own programs, through the runner, and takes what it changed into the work's layer.
import { type Bytes, utf8 } from '../../core/bytes';
import { Failure, toFailure } from '../../core/failure';
import { someOf } from '../../core/format';
import { MOUNT, nameOf, type Path } from '../../core/path';
import type { Area, Report, View } from '../../core/runner';
import { shellWord } from '../../core/shell-word';
import type { Invocation, Program } from '../program';
import { DEFAULT_ENV } from '../shell/machine';
import { mirroringOf } from './mirroring';
import { LACKED_NETWORK, NETWORK_VARIABLE, networkPermission, unconfinedPermission, wantsNetwork } from './permissions';
import { runnerOf } from './runner';

type Change = Extract<Report, { type: 'change' }>;

const NEWLINE = 10;

/** Nobody looks into these. */
const CACHE_NAME = /^(__pycache__|\..*cache|\.hypothesis|\.nyc_output|\.gradle)$/;

export const native: Program = async (invocation) => {
  const { argv, stdin, signal, work, shown = [] } = invocation;
  const cwd = placeOf(invocation.cwd);
  const runner = runnerOf(work.workspace);
  let isLineOpen = false;
  const print = (stream: 'stdout' | 'stderr', bytes: Bytes) => {
    if (stream === 'stderr' && bytes.length) isLineOpen = bytes.at(-1) !== NEWLINE;
    invocation[stream](bytes);
  };
  const note = (text: string) => print('stderr', utf8(`${isLineOpen ? '\n' : ''}[${text}]\n`));
  if (!argv.length) {
    note("Name one of the machine's programs, as in: native ls dist");
    return 2;
  }
  const env = ownVariables(invocation.env);
  const network = await askFirst(invocation, env, note);
  const changes: Change[] = [];
  let lackedNetwork = false;

  const onReport = (report: Report) => {
    if (report.type === 'change') changes.push(report);
    if (report.type === 'ports') runner.setPorts(invocation, report.ports, argv.join(' '), work.draft?.id);
    for (const { port, url } of report.type === 'ports' ? report.ports : []) {
      if (!url.endsWith(`:${port}/`)) note(`The user's browser reaches port ${port} at ${url}`);
    }
    if (report.type !== 'stdout' && report.type !== 'stderr') return;
    print(report.type, report.bytes);
    lackedNetwork ||= !network && LACKED_NETWORK.test(new TextDecoder().decode(report.bytes));
  };
  const background = Boolean(work.isJob || !work.draft);
  const request = (folder: string, view: View) =>
    ({ type: 'run', folder, view, argv, cwd, env, stdin, shown, network, background }) as const;
  const mirroring = mirroringOf(work);
  work.dependsOn?.(mirroring.sources);
  const { exitCode, notes, withheld, outputs } = await mirroring
    .whileRunning(invocation, () => mirroring.ask(invocation, request, signal, onReport))
    .finally(() => runner.setPorts(invocation, [], ''));

  for (const text of [...notes, ...(await takeChanges(invocation, changes))]) note(text);
  const unknown = outputs.filter((folder) => !mirroring.knownOutputs.has(folder) && !CACHE_NAME.test(nameOf(folder)));
  if (unknown[0] && shown.includes('stderr')) {
    for (const folder of unknown) mirroring.knownOutputs.add(folder);
    const example = `native ls ${shellWord(cwd.area === 'project' && !cwd.path ? unknown[0] : `${MOUNT}/${unknown[0]}`)}`;
    note(`What it wrote in ${someOf(unknown, 3)} stays in the mirror. Only the machine's programs see it: ${example}`);
  }
  if (exitCode && lackedNetwork && !wantsNetwork(argv, env)) {
    note(`It had no network. To ask the user for that, run it as: ${NETWORK_VARIABLE}=1 ${argv[0]} …`);
  } else if (exitCode && exitCode !== 127 && withheld.length) note(aboutWithheld(withheld));
  return exitCode;
};

function placeOf(cwd: string): { area: Area; path: Path } {
  const [, area, path = ''] = /^\/(project|tmp)(?:\/(.*))?$/s.exec(cwd) ?? [];
  if (!area) throw new Failure('security', `The machine's programs run only in ${MOUNT} or /tmp, not in ${cwd}.`);
  return { area: area as Area, path: path as Path };
}

/** What the shell's user has set. The tab's own defaults mean nothing on the machine. */
function ownVariables({ PATH = '', PWD, OLDPWD, ...others }: Record<string, string>): Record<string, string> {
  const usual = DEFAULT_ENV.PATH?.split(':') ?? [];
  const added = PATH.split(':').filter((folder) => folder && !usual.includes(folder));
  const own = Object.entries(others).filter(([name, value]) => DEFAULT_ENV[name] !== value);
  return Object.fromEntries(added.length ? [...own, ['PATH', added.join(':')]] : own);
}

/** Resolves to whether it may use the network, and fails if it may not run. */
async function askFirst({ argv, cwd, work }: Invocation, env: Record<string, string>, note: (text: string) => void) {
  const line = argv.map(shellWord).join(' ');
  const variables = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)} `);
  const shown = `${cwd === MOUNT ? '' : `cd ${shellWord(cwd)} && `}${variables.join('')}${line}`;
  const confinement = runnerOf(work.workspace).machine?.confinement;
  if (confinement?.kind === 'none') {
    if (work.readOnly) throw new Failure('permission', `${work.readOnly}, and nothing confines this program.`);
    if (await work.person.allow(unconfinedPermission(line, shown, confinement.why))) return true;
    throw new Failure('user_rejected', 'The user did not allow running it. Go on without it.');
  }
  if (!wantsNetwork(argv, env)) return false;
  if (!work.readOnly && (await work.person.allow(networkPermission(line, shown)))) return true;
  note(`${work.readOnly ?? 'The user did not allow the network'}, so it runs without a network.`);
  return false;
}

/** Through the guard, as any tool's writes. Resolves to notes on what was refused. */
async function takeChanges({ work, machine }: Invocation, changes: readonly Change[]): Promise<string[]> {
  const refusals: string[] = [];
  for (const { area, path: inArea, after } of changes) {
    const [files, path] = area === 'tmp' ? [machine, `tmp/${inArea}` as Path] : [work.files, inArea];
    try {
      const found = await files.stat(path);
      // The program started from the current version, so this is no rewrite from an old copy.
      if (found?.kind === 'file' && after) await files.open(path);
      if (after === 'folder') await files.makeFolder(path);
      // The bytes are a view of the whole message, which must not be stored with them.
      else if (after) await files.write(path, after.slice());
      else if (found) await files.remove(path);
    } catch (error) {
      refusals.push(toFailure(error).message);
    }
  }
  return refusals.length ? [`Some of its changes were dropped. ${someOf([...new Set(refusals)], 3, ' ')}`] : [];
}

function aboutWithheld(withheld: readonly Path[]): string {
  const file = withheld.find((path) => !path.endsWith('.git'));
  const way = file
    ? ` If it needs one, ask the user by starting the line with: cat ${shellWord(file)} >/dev/null;`
    : '';
  return `Hidden from it, as they hold secrets: ${someOf(withheld)}.${way}`;
}
