// Reads a project's configuration for Vitest, Jest or Mocha.
import { parse as parseWithComments } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import type { Plan, Runner } from '../../job';
import { path, place } from '../builtins/path';
import { process } from '../builtins/process';
import { isObject } from '../errors';
import { importFrom } from '../modules/loader';
import { kindOf, manifestIn, readText, scopeOf, upFrom } from '../modules/packages';
import { rules } from '../modules/rules';
import { refusal } from '../refusals';

type Config = Record<string, unknown>;

const withEndings = (names: string[], endings: string) =>
  names.flatMap((name) => endings.split(' ').map((ending) => `${name}.${ending}`));

const FILES = {
  vitest: withEndings(['vitest.config', 'vite.config'], 'ts mts cts js mjs cjs'),
  jest: withEndings(['jest.config'], 'js ts mjs cjs cts mts json'),
  mocha: withEndings(['.mocharc'], 'cjs js mjs yaml yml jsonc json'),
};

const SCRIPT = '{js,jsx,ts,tsx,mjs,cjs,mts,cts}';
const VITEST_DEFAULTS = { include: [`**/*.{test,spec}.${SCRIPT}`], exclude: ['**/node_modules/**', '**/.git/**'] };

const list = (value: unknown) => [value ?? []].flat() as string[];
const fields = (value: unknown) => (isObject(value) ? (value as Config) : {});

function merge(base: Config, more: Config): Config {
  const both = Object.entries(more).map(([key, value]) => {
    if (Array.isArray(value)) return [key, [...list(base[key]), ...value]];
    return [key, value?.constructor === Object ? merge(fields(base[key]), value as Config) : value];
  });
  return { ...base, ...Object.fromEntries(both) };
}

/** Whatever is asked of it, it gives itself. Plugins are not run, and loading the real ones would need native code. */
const inert: object = new Proxy(() => {}, {
  has: () => true,
  get: (_, name) => (name === 'then' || typeof name === 'symbol' ? undefined : inert),
  apply: () => inert,
});

const same = (config: unknown) => config;

const VITE = {
  ...{
    defineConfig: same,
    defineProject: same,
    mergeConfig: merge,
    loadEnv: () => ({}),
    configDefaults: VITEST_DEFAULTS,
  },
  ...{
    defaultInclude: VITEST_DEFAULTS.include,
    defaultExclude: VITEST_DEFAULTS.exclude,
    coverageConfigDefaults: { exclude: [] },
  },
};

async function readConfig(file: string): Promise<Config> {
  if (/\.ya?ml$/.test(file)) return fields(parseYaml(readText(file)));
  if (/\.jsonc?$/.test(file)) return fields(parseWithComments(readText(file)));
  rules.provided = (name) =>
    /^vite(st\/config)?$/.test(name)
      ? VITE
      : /^[^./].*plugin|^vite-|^@vite(js|st)\/|^[^./].*\/vite$/.test(name)
        ? inert
        : undefined;
  const { default: config } = await importFrom(file, file);
  return fields(await (typeof config === 'function' ? config({ mode: 'test', command: 'serve' }) : config));
}

export async function readPlan(runner: Runner, given: string | undefined): Promise<Plan> {
  const scope = scopeOf(`${place.cwd}/_`);
  const folders = runner === 'vitest' || !scope ? [place.cwd] : [place.cwd, scope.folder];
  const candidates = folders.flatMap((folder) => FILES[runner].map((name) => path.join(folder, name)));
  const file = given ? path.resolve(given) : candidates.find(kindOf);
  const config = file ? await readConfig(file) : fields(runner !== 'vitest' && scope?.manifest[runner]);
  const root = runner === 'jest' ? (file ? path.dirname(file) : (scope?.folder ?? place.cwd)) : place.cwd;
  const own = runner === 'vitest' ? fields(config.test) : config;
  for (const key of ['projects', 'workspace', 'globalSetup']) {
    if (own[key]) throw refusal(`The setting "${key}"`, 'the stand-in runs one project, a file at a time');
  }
  const resets = {
    clearMocks: 'clearAllMocks',
    mockReset: 'resetAllMocks',
    resetMocks: 'resetAllMocks',
    restoreMocks: 'restoreAllMocks',
    resetModules: 'resetModules',
    unstubEnvs: 'unstubAllEnvs',
    unstubGlobals: 'unstubAllGlobals',
  };
  const common: Plan = {
    ...{
      root,
      include: [],
      exclude: [],
      matching: [],
      ignoring: [],
      setup: [],
      aliases: [],
      recursive: Boolean(own.recursive),
    },
    ...{
      compilesImports: true,
      environment: 'node',
      globals: true,
      variables: {},
      define: {},
      passWithNoTests: Boolean(own.passWithNoTests),
    },
    timeout: Number(own.testTimeout ?? 5000),
    retries: Number(own.retry ?? own.retries ?? 0),
    beforeEach: Object.entries(resets).flatMap(([key, action]) => (own[key] ? action : [])),
  };
  return { ...common, ...{ vitest: forVitest, jest: forJest, mocha: forMocha }[runner](config, root) };
}

function forVitest(config: Config, cwd: string): Partial<Plan> {
  const test = fields(config.test);
  const root = path.resolve(cwd, String(test.root ?? config.root ?? '.'));
  const aliasesIn = (alias: unknown) =>
    (Array.isArray(alias)
      ? alias
      : Object.entries(fields(alias)).map(([find, replacement]) => ({ find, replacement }))
    ).map(({ find, replacement }) => ({ find, to: [replacement, path.join(root, replacement)] }));
  const asSource = ([name, value]: [string, unknown]) => [
    name,
    typeof value === 'string' ? value : JSON.stringify(value),
  ];
  return {
    root,
    include: list(test.include ?? VITEST_DEFAULTS.include).map((pattern) =>
      test.dir ? `${test.dir}/${pattern}` : pattern,
    ),
    exclude: list(test.exclude),
    setup: list(test.setupFiles),
    aliases: [...aliasesIn(test.alias), ...aliasesIn(fields(config.resolve).alias)],
    environment: fields(test.browser).enabled ? 'browser' : String(test.environment ?? 'node'),
    globals: Boolean(test.globals),
    variables: { VITEST: 'true', ...(fields(test.env) as Plan['variables']) },
    define: Object.fromEntries(Object.entries(fields(config.define)).map(asSource)),
  };
}

/** Babel is set up, or Node's own modules are on, or Jest is not installed and so nothing is known. */
function mayCompile(root: string): boolean {
  const folders = upFrom(root);
  const names = ['.babelrc', ...withEndings(['.babelrc', 'babel.config'], 'js cjs mjs json cts ts')];
  return (
    Boolean(process.env.NODE_OPTIONS?.includes('--experimental-vm-modules')) ||
    !folders.some((folder) => kindOf(`${folder}/node_modules/babel-jest`)) ||
    folders.some((folder) => manifestIn(folder)?.babel || names.some((name) => kindOf(`${folder}/${name}`)))
  );
}

function forJest(config: Config, folder: string): Partial<Plan> {
  const root = path.resolve(folder, String(config.rootDir ?? '.'));
  const rooted = (value: unknown) => list(value).map((text) => text.replaceAll('<rootDir>', () => root));
  const expressions = (value: unknown) => rooted(value).map((source) => new RegExp(source));
  const byDefault = config.testRegex
    ? [`**/*.${SCRIPT}`]
    : [`**/__tests__/**/*.${SCRIPT}`, `**/{*.,}{test,spec}.${SCRIPT}`];
  const patterns = rooted(config.testMatch ?? byDefault);
  const roots = rooted(config.roots ?? '<rootDir>').map((one) => path.resolve(root, one));
  const searched = [...rooted(config.modulePaths), ...rooted(config.moduleDirectories)].filter(
    (one) => one !== 'node_modules',
  );
  return {
    root,
    include: patterns
      .filter((one) => !one.startsWith('!'))
      .flatMap((one) => (one.startsWith('/') ? one : roots.map((base) => `${base}/${one}`))),
    exclude: patterns.filter((one) => one.startsWith('!')).map((one) => one.slice(1)),
    matching: expressions(config.testRegex),
    ignoring: [...expressions(config.testPathIgnorePatterns), ...expressions(config.modulePathIgnorePatterns)],
    setup: [...rooted(config.setupFiles), ...rooted(config.setupFilesAfterEnv)],
    aliases: [
      ...Object.entries(fields(config.moduleNameMapper)).map(([find, to]) => ({
        find: new RegExp(find),
        to: rooted(to),
        whole: true,
      })),
      ...searched.map((base) => ({ find: /^[^./].*/, to: [`${path.resolve(root, base)}/$&`] })),
    ],
    environment: String(config.testEnvironment ?? 'node'),
    compilesImports: Boolean(config.transform ?? config.preset) || mayCompile(root),
    variables: { JEST_WORKER_ID: '1' },
    define: Object.fromEntries(
      Object.entries(fields(config.globals)).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
  };
}

const forMocha = (config: Config): Partial<Plan> => ({
  include: list(config.spec ?? 'test'),
  exclude: [...list(config.ignore), ...list(config.exclude)],
  setup: [...list(config.require), ...list(config.import), ...list(config.file)],
  timeout: Number.parseFloat(String(config.timeout ?? 2000)) * (/\ds$/.test(String(config.timeout)) ? 1000 : 1),
});
