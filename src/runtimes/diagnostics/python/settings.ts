// Finds a Python file's Ruff settings, and does the parts that need a file's path, which Ruff's browser build never sees.
import type { Reader } from '../../../core/files';
import { ancestorsOf, childOf, nameOf, type Path, parentOf, parsePath, ROOT } from '../../../core/path';
import { globMatcher } from '../../../workspace/ignore/glob';

type Table = Record<string, unknown>;

export type RuffSettings = {
  /** For Ruff, as JSON. */
  json: string;
  /** Whether the settings leave this file out. */
  excluded: boolean;
  /** The codes, or starts of codes, that are off for this file. */
  ignored: string[];
};

const MOST_EXTENDED = 8;

/** These judge a file by its name, its folder or its mode. */
const RULES_ABOUT_PATHS = ['A005', 'EXE001', 'EXE002', 'INP001', 'N999', 'PLW0406'];

/** Left out unless the project sets `exclude`. */
const USUALLY_EXCLUDED = '{.direnv,.eggs,.nox,.tox,.venv,__pypackages__,_build,buck-out,dist,site-packages,venv}';

const HANDLED_HERE = new Set(
  'extend exclude extend-exclude per-file-ignores extend-per-file-ignores required-version src'.split(' '),
);

const tableOf = (value: unknown): Table => (typeof value === 'object' && value ? (value as Table) : {});

const wordsOf = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

const forRuff = (table: Table) => Object.fromEntries(Object.entries(table).filter(([key]) => !HANDLED_HERE.has(key)));

/** Gives a function that finds settings, reading each folder's once. */
export function settingsFinder(files: Reader): (path: Path) => Promise<RuffSettings> {
  const tables = new Map<Path, Promise<Table | undefined>>();
  const modules = new Map<Path, Promise<string[]>>();
  const read = (path: Path) => once(tables, path, () => readToml(files, path));
  const ruffIn = async (path: Path) =>
    nameOf(path) === 'pyproject.toml' ? tableOf((await read(path))?.tool).ruff : read(path);

  async function withExtended(path: Path, depth = 0): Promise<Table> {
    const own = tableOf(await ruffIn(path));
    if (typeof own.extend !== 'string' || depth > MOST_EXTENDED) return own;
    const base = await Promise.resolve()
      .then(() => withExtended(parsePath(`./${parentOf(path)}/${own.extend}`), depth + 1))
      .catch((): Table => ({}));
    const [below, above] = [tableOf(base.lint), tableOf(own.lint)];
    // A new `select` starts afresh; without one, the lists add up.
    const lists = ['ignore', 'extend-select'].map((key) => [key, wordsOf(above.select ? [] : below[key], above[key])]);
    return { ...base, ...own, lint: { ...below, ...above, ...Object.fromEntries(lists) } };
  }

  return async (path) => {
    const folders = [ROOT, ...ancestorsOf(path)].reverse();
    const named = (...names: string[]) => folders.flatMap((folder) => names.map((name) => childOf(folder, name)));
    const configs = named('.ruff.toml', 'ruff.toml', 'pyproject.toml');
    const present = await Promise.all(configs.map(ruffIn));
    const config = configs.find((_, at) => present[at]);
    const home = config ? parentOf(config) : ROOT;
    const table = config ? await withExtended(config) : {};
    const projects = await Promise.all(named('pyproject.toml').map(read));
    const required = wordsOf(projects.map((project) => tableOf(project?.project)['requires-python']))[0];
    const ownModules = await once(modules, home, () => modulesIn(files, home, wordsOf(table.src ?? ['.', 'src'])));
    return tailor(table, path.slice(home ? home.length + 1 : 0) as Path, ownModules, required);
  };
}

function tailor(table: Table, path: Path, ownModules: string[], required = ''): RuffSettings {
  const lint = tableOf(table.lint);
  const inBoth = (key: string) => [table[key], lint[key]];
  const perFile = [...inBoth('per-file-ignores'), ...inBoth('extend-per-file-ignores')].flatMap((ignores) =>
    Object.entries(tableOf(ignores)).flatMap(([glob, codes]) => (matches(glob, path) ? wordsOf(codes) : [])),
  );
  const isort = { ...tableOf(table.isort), ...tableOf(lint.isort) };
  const placed = wordsOf(
    ...['known-third-party', 'known-local-folder', 'extra-standard-library'].map((key) => isort[key]),
    ...Object.values(tableOf(isort.sections)),
  );
  const minor = /(?:>=?|[~=]=)\s*3\.(\d+)/.exec(required)?.[1];
  const settings = {
    'target-version': minor && `py3${Math.max(7, Number(minor))}`,
    ...forRuff(table),
    lint: {
      ...forRuff(lint),
      'extend-ignore': wordsOf(...inBoth('extend-ignore'), RULES_ABOUT_PATHS),
      // So that a `noqa` for one of them does not pass for unused.
      external: wordsOf(...inBoth('external'), RULES_ABOUT_PATHS),
      isort: {
        ...isort,
        'known-first-party': wordsOf(
          isort['known-first-party'],
          ownModules.filter((name) => !placed.includes(name)),
        ),
      },
    },
  };
  const excluded = wordsOf(table.exclude ?? USUALLY_EXCLUDED, lint.exclude, table['extend-exclude']).some((glob) =>
    [path, ...ancestorsOf(path)].some((one) => matches(glob.replace(/\/$/, ''), one)),
  );
  return { json: JSON.stringify(settings), excluded, ignored: perFile };
}

/** In Ruff's globs `*` also runs across slashes, so the path is matched as one name. */
function matches(glob: string, path: Path): boolean {
  if (glob.startsWith('!')) return !matches(glob.slice(1), path);
  const flat = (text: string) => text.replaceAll('/', '\0');
  const test = globMatcher(flat(glob.replace(/^\.\//, '').replaceAll('**/', '{,*/}').replace(/\*+/g, '*')));
  return test(flat(path)) || test(nameOf(path));
}

/** The project's own top-level modules, which sort after those of other packages. */
async function modulesIn(files: Reader, home: Path, sources: readonly string[]): Promise<string[]> {
  const list = async (source: string) => files.list(parsePath(`./${home}/${source}`));
  const entries = (await Promise.all(sources.map((source) => list(source).catch(() => [])))).flat();
  return entries.flatMap(({ name, kind }) => (kind === 'folder' ? /^\w+$/ : /^\w+(?=\.pyi?$)/).exec(name)?.[0] ?? []);
}

/** A file that is missing or broken sets nothing. Its own check reports what is broken. */
async function readToml(files: Reader, path: Path): Promise<Table | undefined> {
  if (!(await files.stat(path))) return undefined;
  const { parse } = await import('smol-toml');
  return files
    .read(path)
    .then((bytes) => parse(new TextDecoder().decode(bytes)))
    .catch(() => undefined);
}

function once<T>(known: Map<Path, T>, path: Path, make: () => T): T {
  const value = known.get(path) ?? make();
  known.set(path, value);
  return value;
}
