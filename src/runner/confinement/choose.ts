// Finds out, by trying it, how commands can be confined on this machine.
import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../core/failure';
import type { Area, Confinement } from '../../core/runner';
import { execute } from '../machine';
import { homeFolder } from '../places';
import type { Command } from '../processes/keeper-messages';
import { bubblewrap } from './bubblewrap';
import { seatbelt } from './seatbelt';
import { findToolchains } from './toolchains';

/** The places on disk that one command is given. */
export type Grounds = {
  folder: string;
  project: { tree: { root: string } };
  tmp: { tree: { root: string } };
  /** Lasts between commands, for their caches. */
  kept: string;
};

/** One command's confinement. */
export interface Enclosure {
  /** Where the command finds the mirror's two trees. */
  places: Record<Area, string>;
  env: Record<string, string>;
  /** The command that runs `command` confined. */
  wrap(command: Command): Command;
  /** Where the keeper's script is found inside, if the enclosure itself ends every process with the runner. */
  keeperInside?: string;
  close?(): void;
}

export interface Confiner {
  confinement: Confinement;
  /** Whether commands see the mirror at the folder's own path, and have a network of their own. */
  isAtFolder: boolean;
  enclose(grounds: Grounds, network: boolean): Enclosure;
}

/** `scratch` is a folder that commands do not see. `readable` is what they may read beside the toolchains. */
export async function chooseConfiner(scratch: string, readable: readonly string[]): Promise<Confiner> {
  const toolchains = findToolchains(readable);
  const candidates = {
    linux: () => [true, false].map((hasOverlays) => bubblewrap(toolchains, hasOverlays)),
    darwin: () => [seatbelt(toolchains)],
  }[process.platform as string];
  let why = 'Lathe can confine them only on Linux and macOS';
  for (const confiner of candidates?.() ?? []) {
    try {
      await prove(confiner, scratch);
      return confiner;
    } catch (error) {
      why = explain(confiner, error);
    }
  }
  return {
    confinement: { kind: 'none', why },
    isAtFolder: false,
    enclose: ({ project, tmp }) => ({
      places: { project: project.tree.root, tmp: tmp.tree.root },
      env: { HOME: homeFolder() },
      wrap: (command) => command,
    }),
  };
}

/** Fails unless a command can write its mirror, and can neither read nor write a file outside it. */
async function prove(confiner: Confiner, scratch: string): Promise<void> {
  const trial = fs.mkdtempSync(path.join(scratch, 'trial-'));
  const made = (name: string) => fs.mkdirSync(path.join(trial, name), { recursive: true }) ?? '';
  const outside = path.join(trial, 'outside.txt');
  try {
    fs.writeFileSync(outside, 'hidden');
    const [project, tmp] = [{ tree: { root: made('project') } }, { tree: { root: made('tmp') } }];
    const enclosure = confiner.enclose({ folder: made('folder'), project, tmp, kept: made('kept') }, false);
    const script = 'read line < "$0"; echo x >> "$0"; echo "ran$line" > inside.txt';
    const command = { argv: ['/bin/sh', '-c', script, outside], cwd: enclosure.places.project, env: {} };
    const { argv, cwd, env } = enclosure.wrap(command);
    await execute(argv[0] ?? '', argv.slice(1), { cwd, env, timeout: 30_000 }).finally(enclosure.close);
    const left = [path.join(project.tree.root, 'inside.txt'), outside].map((file) => fs.readFileSync(file, 'utf8'));
    if (left.join('') !== 'ran\nhidden') throw new Error('a trial command reached a file outside its mirror');
  } finally {
    fs.rmSync(trial, { recursive: true, force: true });
  }
}

function explain({ confinement: { kind } }: Confiner, error: unknown): string {
  const { code, stderr } = error as { code?: string; stderr?: string };
  if (code === 'ENOENT' && stderr === '') return `${kind} is not installed`;
  const said = (stderr || messageOf(error)).trim().split('\n')[0];
  const isRestricted = /uid map|namespace|RTM_NEWADDR/.test(said ?? '');
  return `${kind} does not work here (${said})${isRestricted ? '; this system restricts user namespaces, so it needs an AppArmor profile or a setting that allows them' : ''}`;
}
