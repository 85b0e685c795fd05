// Turns a file into plain JavaScript that keeps its lines, and says where a syntax error is.
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Transform } from 'sucrase';
import { forwarding } from '../../../sandbox/protocol';
import { isSettled, type Transpiled } from '../../job';
import type { ModuleSyntax } from '../../parser/esm-syntax';
import type { Parsers } from '../../parser/main';
import { DYNAMIC_IMPORT } from '../../parser/names';
import { path } from '../builtins/path';
import { host, watcher } from '../host';
import { offTheClock } from '../loop';
import { recall, recallJson } from '../recall';
import { origins } from '../stack';
import { compilerOptionsIn, kindOf } from './packages';
import { isInstalled, isTypeScript, rules } from './rules';

export const parser = forwarding<Parsers>((name, [source, options]) =>
  offTheClock(() => host.call.parse(name as keyof Parsers, String(source), options)),
);

/** Sucrase drops namespaces, and leaves decorators for an engine that has none. */
const NEEDS_TYPESCRIPT = /^\s*(@[\w$]+|(export\s+)?(namespace|module)\s+[\w$.]+\s*\{)|[(,]\s*@[\w$]+\(/m;

const PASSED_OPTIONS = [
  ...['experimentalDecorators', 'emitDecoratorMetadata', 'useDefineForClassFields', 'verbatimModuleSyntax'],
  ...['jsxImportSource', 'jsxFactory', 'jsxFragmentFactory'],
];

/** Gives a parser's error, whose message ends in its place, the stack that points there. */
function syntaxErrorIn(file: string, error: unknown): Error {
  const [, message, line, column] =
    /^(?:Error transforming .*?: )?(.*) \((\d+):(\d+)\)$/s.exec((error as Error).message) ?? [];
  if (!message) return error as Error;
  const stack = `SyntaxError: ${message}\n    at ${file}:${line}:${Number(column) + 1}`;
  return Object.assign(new SyntaxError(message), { stack });
}

/** The engine says what is wrong with evaluated code but not where, so ask a parser. */
export function locateSyntaxError(file: string, code: string, error: unknown): unknown {
  try {
    parser.checkScript(code);
    return error;
  } catch (located) {
    return syntaxErrorIn(file, located);
  }
}

function strip(file: string, source: string): Transpiled {
  const hasJsx =
    /x$/.test(file) || (rules.commonJs && file.endsWith('.js') && !isInstalled(file) && /<\/|\/>/.test(source));
  if (!hasJsx && !isTypeScript(file)) return { code: source };
  const options = compilerOptionsIn(path.dirname(file));
  const isClassic = options.jsx === 'react';
  if (isTypeScript(file) && NEEDS_TYPESCRIPT.test(source.replace(/\/\*[\s\S]*?\*\//g, ''))) {
    const passed = Object.fromEntries(PASSED_OPTIONS.map((name) => [name, options[name]]));
    passed.useDefineForClassFields ??= /^es(202[2-9]|next)$/i.test(String(options.target));
    return offTheClock(() => host.call.transpile(source, file, { ...passed, jsx: isClassic ? 'react' : 'react-jsx' }));
  }
  const transforms = [isTypeScript(file) && 'typescript', hasJsx && 'jsx'].filter(Boolean) as Transform[];
  const code = parser.transform(source, {
    transforms,
    disableESTransforms: true,
    production: true,
    keepUnusedImports: Boolean(options.verbatimModuleSyntax) || !isTypeScript(file),
    jsxRuntime: isClassic ? 'classic' : 'automatic',
    jsxImportSource: options.jsxImportSource as string | undefined,
    jsxPragma: options.jsxFactory as string | undefined,
    jsxFragmentPragma: options.jsxFragmentFactory as string | undefined,
  });
  return { code };
}

export function toJavaScript(file: string, text: string): string {
  const source = text.replace(/^#!/, '//');
  const isOwn = !isInstalled(file);
  if (isOwn) origins.set(file, { source });
  try {
    const { code, map } = strip(file, source);
    const trace = map ? new TraceMap(map) : undefined;
    const lineAt = (line: number, column: number, bias: 1 | -1) =>
      trace && originalPositionFor(trace, { line, column, bias }).line;
    const lineOf =
      trace && ((line: number, column: number) => lineAt(line, column, 1) ?? lineAt(line, column, -1) ?? line);
    if (lineOf) origins.set(file, { source, lineOf });
    return isOwn && watcher.hooks ? watcher.hooks.instrument(code, file, lineOf) : code;
  } catch (error) {
    throw syntaxErrorIn(file, error);
  }
}

/** As Babel does for Jest. */
export function toCommonJs(file: string, code: string): string {
  if (!/\b(import|export|jest)\b/.test(code)) return code;
  try {
    // Sucrase moves `jest.mock` only where `jest` is the global.
    const plain = code.replace(/import\s*\{[^}]*\}\s*from\s*['"]@jest\/globals/, (line) =>
      line.replace(/\bjest *(,|(?=\s*\}))/, ''),
    );
    return parser.transform(plain, { transforms: ['imports', 'jest'], disableESTransforms: true });
  } catch (error) {
    throw syntaxErrorIn(file, error);
  }
}

/** Whether the executor has this very code, and so may have parsed it in an earlier run. */
const isAsInstalled = (file: string, code: string) =>
  isSettled(file) && kindOf(file) === 'file' && code === new TextDecoder().decode(recall('read', file));

export function readModule(file: string, code: string, hoists: boolean): ModuleSyntax {
  try {
    const syntax = isAsInstalled(file, code)
      ? recallJson<ReturnType<Parsers['readModule']>>('readModule', file)
      : parser.readModule(code, hoists);
    const { imports, exports, reassigned, ...rest } = syntax;
    return { ...rest, imports: new Map(imports), exports: new Map(exports), reassigned: new Set(reassigned) };
  } catch (error) {
    throw syntaxErrorIn(file, error);
  }
}

/** Leads the `import()` calls of a script to the loader. */
export function withDynamicImports(code: string, file = ''): string {
  if (!/\bimport\s*\(/.test(code)) return code;
  let [result, at] = ['', 0];
  const starts = isAsInstalled(file, code) ? recallJson<number[]>('dynamicImports', file) : parser.dynamicImports(code);
  for (const start of starts) {
    result += code.slice(at, start) + DYNAMIC_IMPORT;
    at = start + DYNAMIC_IMPORT.length;
  }
  return (result + code.slice(at)).replace(
    /new Function(?=\([^\n]{0,60}\bimport\()/g,
    () => `new ${DYNAMIC_IMPORT}.Function`,
  );
}
