// Which checker reads a file.
import { extensionOf, nameOf } from '../../core/path';
import { grammarOf } from '../syntax/grammars';

export type DataFormat = 'json' | 'jsonc' | 'json5' | 'jsonl' | 'yaml' | 'toml' | 'css' | 'scss' | 'less';

export type Checker = 'typescript' | 'python' | 'data' | 'grammar';

const COMMENTS_ARE_USUAL =
  /(^|\/)(\.vscode|\.zed|\.devcontainer)\/|(^|\/)([tj]sconfig.*|.*\.tsconfig|\.?devcontainer|\.eslintrc|\.babelrc|\.swcrc|\.jshintrc|\.markdownlint|\.oxlintrc|\.?cspell|deno|turbo|nx|rush|typedoc|tslint|api-extractor|wrangler|renovate|pyrightconfig|appsettings.*|launchSettings|language-configuration)\.json$/;

const FORMATS = new Map(
  Object.entries<DataFormat>({
    json: 'json',
    webmanifest: 'json',
    jsonc: 'jsonc',
    'code-workspace': 'jsonc',
    json5: 'json5',
    jsonl: 'jsonl',
    ndjson: 'jsonl',
    yaml: 'yaml',
    yml: 'yaml',
    toml: 'toml',
    css: 'css',
    scss: 'scss',
    less: 'less',
  }),
);

export function dataFormatOf(path: string): DataFormat | undefined {
  const isJsonc = COMMENTS_ARE_USUAL.test(path) && extensionOf(path) === 'json';
  return isJsonc || /^\.(babelrc|swcrc|jshintrc)$/.test(nameOf(path)) ? 'jsonc' : FORMATS.get(extensionOf(path));
}

/** Stands in for a secret module, so that whatever is imported from it has the type `any`. */
export const OPAQUE = '// @ts-nocheck\ndeclare const secret: any;\nexport = secret;\n';

export const isScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/.test(path);

/** The names by which a project is found. Others, such as `tsconfig.app.json`, count when one of these leads there. */
export const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];

export const isTsConfig = (path: string): boolean => /^[tj]sconfig.*\.json$/.test(nameOf(path));

/** Whether a change to it can change what TypeScript says. */
export const mattersToTypeScript = (path: string): boolean =>
  isScript(path) || /\.json$|(^|\/)(pnpm-lock|lock|\.modules)\.yaml$/.test(path);

export function checkerOf(path: string): Checker | undefined {
  if (isScript(path)) return 'typescript';
  if (dataFormatOf(path)) return 'data';
  const grammar = grammarOf(path);
  return grammar && (grammar === 'python' ? 'python' : 'grammar');
}
