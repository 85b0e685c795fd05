// Turns what the tab's shell asks for into a command of the machine: its folder, its arguments and its variables.
import path from 'node:path';
import type { Bytes } from '../core/bytes';
import { ancestorsOf, childOf, MOUNT, type Path, ROOT } from '../core/path';
import type { Area, RequestOf } from '../core/runner';
import type { Enclosure } from './confinement/choose';
import { searchPath, toolEnvironment } from './confinement/environment';
import type { Mirror } from './mirror/mirror';
import type { Command } from './processes/keeper-messages';

const VIRTUAL_ENVIRONMENTS = ['.venv', 'venv', 'env'];

/** Without a network, these would try again for a minute or more. */
const OFFLINE = { npm_config_fetch_retries: '0', PIP_RETRIES: '0', CARGO_NET_OFFLINE: 'true', UV_OFFLINE: '1' };

const ALWAYS = {
  TERM: 'dumb',
  PYTHONUNBUFFERED: '1',
  npm_config_update_notifier: 'false',
  // Or `git status` would write the index.
  GIT_OPTIONAL_LOCKS: '0',
};

/** The shell's names for its two trees, where they start a path. */
const SHELL_PLACES = /(?<=^|[\s=:'"])\/(project|tmp)(?=$|[\s/:'"])/g;

/** Where /project is a link to the mirror, only whole paths are renamed, and a script's text stays as it is. */
const LEADING_PLACES = /(?<=^|^-[\w-]+=)\/(project)(?=$|\/)/g;

export function commandFor(request: RequestOf<'run'>, mirror: Mirror, { places, env }: Enclosure): Command {
  const translate = (text: string) =>
    text.replace(
      places.project === mirror.folder ? LEADING_PLACES : SHELL_PLACES,
      (name, area: 'project' | 'tmp', at: number) =>
        text.startsWith(mirror.folder, at) && mirror.folder.length > name.length ? name : places[area],
    );
  const { area, path: here } = request.cwd;

  const upwards = area === 'project' && here ? [here, ...ancestorsOf(here).reverse(), ROOT] : [ROOT];
  const exists = (entry: string) => mirror.project.tree.stat(entry as Path);
  const candidates = upwards.flatMap((folder) => VIRTUAL_ENVIRONMENTS.map((name) => childOf(folder, name)));
  const venv = candidates.find((one) => exists(`${one}/pyvenv.cfg`));
  const programFolders = [
    ...(venv ? [`${venv}/${process.platform === 'win32' ? 'Scripts' : 'bin'}`] : []),
    ...upwards.map((folder) => childOf(folder, 'node_modules/.bin')).filter(exists),
  ];

  const { PATH: given, ...variables } = request.env;
  const searched = [
    ...(given ? translate(given).split(':') : []),
    ...programFolders.map((folder) => path.join(places.project, folder)),
    ...searchPath(),
  ];
  return {
    argv: [...interpreterFor(request, mirror), ...request.argv.map(translate)],
    cwd: path.join(places[area], here),
    env: {
      ...toolEnvironment(),
      ...ALWAYS,
      ...(request.network ? {} : OFFLINE),
      ...env,
      ...(venv ? { VIRTUAL_ENV: path.join(places.project, venv) } : {}),
      ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, translate(value)])),
      PATH: searched.join(path.delimiter),
    },
  };
}

/** The tab cannot set a mode, so here too a script runs whatever its mode is. */
function interpreterFor({ argv: [program = ''], cwd }: RequestOf<'run'>, mirror: Mirror): string[] {
  const [, area, file] = /^\/(project|tmp)\/(.+)/.exec(path.posix.resolve('/', cwd.area, cwd.path, program)) ?? [];
  if (!program.includes('/') || !area) return [];
  const { tree } = mirror[area as Area];
  const found = tree.stat(file as Path);
  if (!found?.isFile() || found.mode & 0o100) return [];
  const start = new TextDecoder().decode(tree.read(file as Path)?.subarray(0, 256));
  if (start.includes('\0')) return [];
  return /^#! ?(\S+)[ \t]*(.*)/.exec(start)?.slice(1).filter(Boolean) ?? ['sh'];
}

/** Output with /project in place of the path at which the command sees the mirror. */
export function inTabsWords(output: Bytes, { places }: Enclosure): Bytes {
  const text = Buffer.from(output).toString('latin1');
  const place = Buffer.from(places.project).toString('latin1');
  // A full stop after it may end a sentence.
  const goesOn = (at: number) => /^\.?[\w-]/.test(text.slice(at + place.length, at + place.length + 2));
  const isWhole = (at: number) => !/[\w.-]/.test(text[at - 1] ?? '') && !goesOn(at);
  return Buffer.from(
    text.replaceAll(place, (_, at: number) => (isWhole(at) ? MOUNT : place)),
    'latin1',
  );
}
