// Which install brings the real folder's packages in line with a lockfile that has been written.
import { type ChangeSet, isContent } from '../../core/change';
import { nameOf, type Path, parentOf } from '../../core/path';
import { shellWord } from '../../core/shell-word';

export type InstallOffer = { lockfiles: Path[]; command: string };

const INSTALLS = new Map([
  ['package-lock.json', 'npm install'],
  ['pnpm-lock.yaml', 'pnpm install --frozen-lockfile'],
  ['yarn.lock', 'yarn install'],
  ['bun.lock', 'bun install'],
  ['uv.lock', 'uv sync'],
  ['poetry.lock', 'poetry install'],
  ['Pipfile.lock', 'pipenv sync'],
  ['Cargo.lock', 'cargo fetch'],
  ['go.sum', 'go mod download'],
  ['Gemfile.lock', 'bundle install'],
  ['composer.lock', 'composer install'],
]);

export function installOffer(changes: ChangeSet): InstallOffer | undefined {
  const lockfiles = changes
    .filter(({ path, after }) => isContent(after) && INSTALLS.has(nameOf(path)))
    .map(({ path }) => path);
  const commands = lockfiles.map((path) => {
    const install = INSTALLS.get(nameOf(path));
    return parentOf(path) ? `(cd ${shellWord(`./${parentOf(path)}`)} && ${install})` : install;
  });
  return lockfiles.length ? { lockfiles, command: commands.join(' && ') } : undefined;
}
