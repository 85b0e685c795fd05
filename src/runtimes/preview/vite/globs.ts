// Turns `import.meta.glob(…)` into imports of the files that match.
import { type AnyNode, parseExpressionAt } from 'acorn';
import JSON5 from 'json5';
import picomatch from 'picomatch/posix';
import { type Path, parentOf } from '../../../core/path';
import { walk } from '../../../workspace/tree';
import { type Splice, splice } from '../splice';
import { joinPath, type Tree } from './tree';

type Options = { eager?: boolean; import?: string; query?: string; as?: string };

/** Up to its parenthesis, and not in a line that is a comment. */
const CALL = /(?<!^\s{0,80}(?:\/\/|\*).{0,200})\bimport\.meta\.glob\s*(?:<[^\n]{1,200}?>)?(?=\()/gm;

async function matchesOf(patterns: string[], importer: Path, root: Path, tree: Tree): Promise<Map<string, Path>> {
  const inFolder = (pattern: string) => joinPath(pattern.startsWith('/') ? root : parentOf(importer), pattern);
  const negated = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const ignore = negated.map((pattern) => (pattern.startsWith('**') ? pattern : inFolder(pattern)));
  const found = new Map<string, Path>();
  for (const pattern of patterns.filter((one) => !one.startsWith('!'))) {
    const base = /^(.*?)\/[^/]*(?:[*?{[(]|$)/.exec(pattern)?.[1] ?? '.';
    const folder = inFolder(`${base}/`);
    const fits = picomatch(inFolder(pattern), { ignore });
    const reader = {
      list: async (path: Path) => (await tree.host.list(path)).filter(({ name }) => name !== 'node_modules'),
    };
    const paths = (await walk(reader, folder)).filter(({ kind }) => kind === 'file').map(({ path }) => path);
    for (const path of paths.sort()) {
      if (path !== importer && fits(path)) found.set(`${base}/${path.slice(folder ? folder.length + 1 : 0)}`, path);
    }
  }
  return found;
}

/** Lines stay where they are. Fails for a call whose arguments are not plain values, as Vite does. */
export async function expandGlobs(source: string, importer: Path, root: Path, tree: Tree): Promise<string> {
  if (!source.includes('import.meta.glob')) return source;
  const splices: Splice[] = [];
  const eagerImports: string[] = [];
  for (const { 0: callee, index: start } of source.matchAll(CALL)) {
    const open = start + callee.length;
    const end = open + endOfArguments(source.slice(open));
    const [patterns, options = {}] = JSON5.parse<[string | string[], Options?]>(`[${source.slice(open + 1, end - 1)}]`);
    const query = options.as ? `?${options.as}` : (options.query ?? '').replace(/^\??(?=.)/, '?');
    const exported = options.import ?? (options.as && 'default');
    const member = exported ? `[${JSON.stringify(exported)}]` : '';
    const entries = Array.from((await matchesOf([patterns].flat(), importer, root, tree)).keys(), (key) => {
      const specifier = JSON.stringify(key + query);
      if (!options.eager) return `${JSON.stringify(key)}: () => import(${specifier}).then((module) => module${member})`;
      const name = `__glob${eagerImports.length}`;
      eagerImports.push(`import * as ${name} from ${specifier};`);
      return `${JSON.stringify(key)}: ${name}${member}`;
    });
    const lineBreaks = source.slice(start, end).replace(/[^\n]/g, '');
    splices.push({ start, end, text: `Object({${entries.join(', ')}${lineBreaks}})` });
  }
  return eagerImports.join('') + splice(source, splices);
}

/** `text` starts with a call's parenthesis. What follows the call may be TypeScript, which acorn cannot read. */
function endOfArguments(text: string): number {
  for (const { index } of text.slice(0, 2000).matchAll(/\)/g)) {
    try {
      const call: AnyNode = parseExpressionAt(`f${text.slice(0, index + 1)}`, 0, { ecmaVersion: 'latest' });
      return call.end - 1;
    } catch {
      // That parenthesis is inside a pattern.
    }
  }
  throw new Error('The arguments of import.meta.glob must be plain values.');
}
