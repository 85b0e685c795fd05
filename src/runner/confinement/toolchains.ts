// What a confined command sees outside the system's folders: toolchains, their caches and their settings. The rest of
// the home folder is not there at all, so a key is hidden whatever its name.
import path from 'node:path';
import { homeFolder, isInside, realPath } from '../places';
import { searchPath, toolEnvironment } from './environment';

const words = (text: string) => text.trim().split(/\s+/);

const IN_HOME = words(`
  .cargo/bin .rustup .pyenv .rbenv .rvm .nvm .volta .fnm .asdf .sdkman/candidates .jdks .bun/bin .deno/bin .ghcup .dotnet
  .tool-versions .nix-profile sdk miniconda3 miniforge3 anaconda3 .conda/envs .virtualenvs .gradle/jdks .cache/ms-playwright
  .local/share/mise .local/share/fnm .local/share/uv/python .local/share/uv/tools .local/share/pipx .local/pipx
  .local/share/virtualenvs .local/share/pypoetry .local/share/gem .cache/pypoetry/virtualenvs
`);

/** Beside a `bin` that is on PATH. */
const BESIDE_BIN = words('lib lib64 libexec include boot conf pyvenv.cfg');

/** These name a place that holds a token, or the person's other projects. */
const NOT_WHOLE = /^(CARGO_HOME|GOPATH|SHELL)$/;

/** Commands find what the person has already downloaded here. */
const SHARED_CACHES = words(`
  .cargo/registry .cargo/git go/pkg .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .local/share/pnpm
  .cache/node/corepack .yarn/berry/cache .nuget/packages
`);

/** These start empty, and last as long as the folder has a mirror. */
const OWN_CACHES = words(
  '.cache/go-build .cache/pip .cache/uv .cache/pnpm .cache/yarn .cache/deno .npm Library/Caches',
);

export type Toolchains = { home: string; readable: string[]; sharedCaches: string[]; ownCaches: string[] };

/** Every path is absolute. Those in `readable` exist, and none is inside another. */
export function findToolchains(more: readonly string[]): Toolchains {
  const home = homeFolder();
  const env = toolEnvironment();
  const inHome = (name: string) => path.join(home, name);
  const programFolders = [...searchPath(), path.dirname(process.execPath)];
  const named = Object.entries(env).flatMap(([name, value]) =>
    NOT_WHOLE.test(name) ? [] : value.split(path.delimiter),
  );
  const candidates = [
    ...IN_HOME.map(inHome),
    ...[...programFolders, ...programFolders.flatMap((folder) => realPath(folder) ?? [])].flatMap(installationOf),
    ...named.filter((value) => path.isAbsolute(value)).map((value) => path.resolve(value)),
  ];
  const moved = [
    ...(env.CARGO_HOME ? ['registry', 'git'].map((name) => path.join(env.CARGO_HOME ?? '', name)) : []),
    ...(env.GOPATH?.split(path.delimiter, 1).map((first) => path.join(first, 'pkg')) ?? []),
  ];
  const sharedCaches = [...new Set([...SHARED_CACHES.map(inHome), ...moved])];
  const isCache = (place: string) => sharedCaches.some((cache) => isInside(place, cache));
  const existing = [
    ...new Set([...candidates.filter((place) => !isInside(home, place) && !isCache(place)), ...more]),
  ].filter(realPath);
  const readable = existing.filter((place) => !existing.some((other) => other !== place && isInside(place, other)));
  return { home, readable, sharedCaches, ownCaches: OWN_CACHES.map(inHome) };
}

function installationOf(programFolder: string): string[] {
  const parent = path.dirname(programFolder);
  if (programFolder.endsWith(path.join('node_modules', '.bin'))) return [parent];
  // Go's own folder has its library as source.
  if (realPath(path.join(parent, 'pkg', 'tool'))) return [parent];
  const beside = path.basename(programFolder) === 'bin' ? BESIDE_BIN : [];
  return [programFolder, ...beside.map((name) => path.join(parent, name))];
}
