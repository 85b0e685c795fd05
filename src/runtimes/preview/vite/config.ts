// What a build takes from vite.config and tsconfig. The config is read, never run, so only plain values count.
import { type AnyNode, parse } from 'acorn';
import { full } from 'acorn-walk';
import { childOf, type Path, parentOf } from '../../../core/path';
import { USE_RUNNER } from '../project';
import { joinPath, type Tree } from './tree';

/** `find` may hold one `*`, which `to` repeats. A target that starts with `/` is a path in the folder. */
export type Alias = { find: string; to: string[] };

type CompilerOptions = { baseUrl?: string; paths?: Record<string, string[]>; jsxImportSource?: string };
type TsConfig = { extends?: string | string[]; references?: { path: string }[]; compilerOptions?: CompilerOptions };

export type Config = {
  aliases: Alias[];
  define: Record<string, string>;
  compilerOptions: CompilerOptions;
  warnings: string[];
};

/** Turns TypeScript into JavaScript. */
export type StripTypes = (source: string) => Promise<string>;

/** Packages whose work the build does too, or that add nothing to the page. */
const COVERED =
  /^(\.|node:|(path|url|fs|vite|vitest\/config|tailwindcss|autoprefixer)$|@vitejs\/plugin-react|@tailwindcss\/|@preact\/preset-vite|vite-tsconfig-paths|@rolldown\/plugin-babel)/;
const USED_OPTIONS = ['experimentalDecorators', 'useDefineForClassFields', 'verbatimModuleSyntax', 'jsxImportSource'];

export async function readConfig(tree: Tree, home: Path, root: Path, stripTypes: StripTypes): Promise<Config> {
  const inHome = (names: string[]) => tree.firstFile(names.map((name) => childOf(home, name)));
  const [viteFile, tsFile] = await Promise.all([
    inHome(['ts', 'js', 'mts', 'mjs'].map((extension) => `vite.config.${extension}`)),
    inHome(['tsconfig.json', 'jsconfig.json']),
  ]);
  const config: Config = { aliases: [], define: {}, compilerOptions: {}, warnings: [] };
  // A config that does not parse is the dev server's to report.
  if (viteFile) await stripTypes(await tree.text(viteFile)).then((code) => readVite(code, home, root, config), String);
  if (tsFile) await readTypeScript(tree, tsFile, config, new Set());
  return config;
}

const keyOf = (node: AnyNode) =>
  node.type !== 'Property' ? undefined : node.key.type === 'Identifier' ? node.key.name : stringsIn(node.key)[0];

function stringsIn(root: AnyNode): string[] {
  const found: string[] = [];
  full(root, (node) => {
    if (node.type === 'Literal' && typeof node.value === 'string') found.push(node.value);
    if (node.type === 'TemplateElement' && node.value.cooked) found.push(node.value.cooked);
  });
  return found;
}

const propertiesOf = (node: AnyNode): [string, AnyNode][] =>
  node.type === 'ObjectExpression'
    ? node.properties.flatMap((one) => (one.type === 'Property' ? [[keyOf(one) ?? '', one.value]] : []))
    : [];

/** The pairs of `{ find: replacement }` or of `[{ find, replacement }]`. */
function aliasesIn(node: AnyNode): [string, AnyNode][] {
  if (node.type !== 'ArrayExpression') return propertiesOf(node);
  return node.elements.flatMap((element): [string, AnyNode][] => {
    const { find, replacement } = Object.fromEntries(element ? propertiesOf(element) : []);
    const [name] = find ? stringsIn(find) : [];
    return name && replacement ? [[name, replacement]] : [];
  });
}

function readVite(code: string, home: Path, root: Path, config: Config): void {
  function addAlias([find, value]: [string, AnyNode]): void {
    // Of `path.resolve(__dirname, 'src')` and its kin, the strings are the path from the config's folder.
    const written = stringsIn(value).join('/');
    const isPlain = value.type === 'Literal';
    const to = isPlain && !/^[./]/.test(written) ? written : `/${joinPath(isPlain ? root : home, written)}`;
    const name = find.replace(/\/$/, '');
    config.aliases.push({ find: name, to: [to] }, { find: `${name}/*`, to: [`${to}/*`] });
  }

  function addDefinition([name, value]: [string, AnyNode]): void {
    const isStringified = value.type === 'CallExpression' && code.startsWith('JSON.stringify', value.start);
    const literal = isStringified ? value.arguments[0] : value;
    if (literal?.type === 'Literal')
      config.define[name] = isStringified ? JSON.stringify(literal.value) : String(literal.value);
    else if (value.type === 'ObjectExpression' && !value.properties.length) config.define[name] = '{}';
    else {
      config.define[name] = 'undefined';
      config.warnings.push(`${name} is undefined here, since Vite's config computes it and is not run.`);
    }
  }

  full(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }), (node) => {
    if (node.type === 'ImportDeclaration') {
      const name = String(node.source.value);
      if (name === '@preact/preset-vite') config.compilerOptions.jsxImportSource = 'preact';
      if (!COVERED.test(name))
        config.warnings.push(`The Vite plugin ${name} is not run. Does the page need it? ${USE_RUNNER}`);
    }
    if (node.type === 'Property' && keyOf(node) === 'alias') aliasesIn(node.value).forEach(addAlias);
    if (node.type === 'Property' && keyOf(node) === 'define') propertiesOf(node.value).forEach(addDefinition);
  });
}

/** Vite's templates keep the page's options in a file that tsconfig.json only refers to. */
async function readTypeScript(tree: Tree, file: Path, config: Config, seen: Set<Path>): Promise<void> {
  if (seen.has(file)) return;
  seen.add(file);
  const {
    extends: bases = [],
    references = [],
    compilerOptions: options = {},
  } = (await tree.json<TsConfig>(file)) ?? {};
  const folder = parentOf(file);
  const isOwn = (name: string) => name.startsWith('./') && !/\.node\.json$/.test(name);
  const others = [
    ...[bases].flat().filter((name) => name.startsWith('.')),
    ...references.map(({ path }) => path).filter(isOwn),
  ];
  const follow = async (name: string) =>
    readTypeScript(tree, joinPath(folder, name.replace(/(\.json)?$/, '.json')), config, seen);
  // One above the opened folder cannot be read.
  for (const name of others) await follow(name).catch(String);

  const base = `/${folder}/${options.baseUrl ?? '.'}`;
  for (const [find, targets] of Object.entries(options.paths ?? {})) {
    config.aliases.push({ find, to: targets.map((target) => `${base}/${target}`) });
  }
  if (options.baseUrl) config.aliases.push({ find: '*', to: [`${base}/*`] });
  const used = Object.entries(options).filter(([name]) => USED_OPTIONS.includes(name));
  Object.assign(config.compilerOptions, Object.fromEntries(used));
}
