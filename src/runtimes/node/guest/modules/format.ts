// Whether a file is an ES module or CommonJS, as its name and its package say.
import { scopeOf } from './packages';
import { hasBundlerRules } from './rules';

/** Undefined where only the file's syntax can tell. */
export type Format = 'module' | 'commonjs' | undefined;

export function formatOf(file: string): Format {
  const type = scopeOf(file)?.manifest.type;
  if (/\.m[jt]s$/.test(file) || (!/\.c[jt]s$/.test(file) && type === 'module')) return 'module';
  return file.endsWith('.cjs') || (type === 'commonjs' && !hasBundlerRules(file)) ? 'commonjs' : undefined;
}

/** For the error of a file that was held to be CommonJS. */
export function withAdvice(error: unknown): unknown {
  if (error instanceof SyntaxError && /import|export/.test(error.message))
    error.message += '. To load an ES module, set "type": "module" in package.json or use the .mjs extension.';
  return error;
}
