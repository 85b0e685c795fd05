// Python's problems and fixes, from Ruff.
import type { Diagnostic } from '@astral-sh/ruff-wasm-web';
import { nameOf, type Path } from '../../../core/path';
import { DisposableWorker } from '../../disposable';
import { type Fix, type Outcome, offsetIn, onLine, type Problem } from '../problem';
import { runStep } from '../step';
import type { ruff } from './ruff-worker';
import type { RuffSettings } from './settings';

/** The codes for what fails when it is run. The rest are warnings. */
const ERRORS = /^(invalid-syntax|E9|F63|F7|F82|PLE)/;

const worker = new DisposableWorker<typeof ruff>(
  () => new Worker(new URL('./ruff-worker.ts', import.meta.url), { type: 'module' }),
);

async function lint(path: Path, text: string, { json, ignored }: RuffSettings) {
  const { diagnostics, refusal } = await runStep(worker, (linter) => linter.check(text, json));
  const found = diagnostics.map((diagnostic) => ({ ...problemOf(path, diagnostic), fix: diagnostic.fix }));
  // Ruff reads every text as a plain, public module, so it would misjudge stubs, packages and private modules.
  const off = [
    ...ignored,
    ...(path.endsWith('.pyi') ? ['ALL'] : []),
    ...(nameOf(path) === '__init__.py' ? ['F822', 'D100'] : []),
    ...(/(^|\/)_(?!_)/.test(path) ? ['D1'] : []),
  ];
  const isOff = (code: string) => off.some((start) => start === 'ALL' || selects(start, code));
  return { found: found.filter(({ code, syntax }) => syntax || !isOff(code)), refusal };
}

/** `E` selects `E501` but not `ERA001`; `PL` is one linter with several letters. */
const selects = (start: string, code: string) =>
  code.startsWith(start) && (start === 'PL' || !/[A-Z]/.test(code[start.length] ?? ''));

function problemOf(path: Path, { code, message, start_location: start, end_location: end }: Diagnostic): Problem {
  const syntax = !code || code === 'invalid-syntax';
  const span = { line: start.row, column: start.column, endLine: end.row, endColumn: end.column };
  const severity = syntax || ERRORS.test(code) ? 'error' : 'warning';
  return { ...span, path, severity, code: syntax ? 'syntax' : code, message, syntax };
}

export async function checkPython(path: Path, text: string, settings: RuffSettings): Promise<Outcome> {
  const { found, refusal } = await lint(path, text, settings);
  const problems = found.filter(({ syntax }) => syntax || !settings.excluded).map(({ fix: _, ...problem }) => problem);
  const notes = [
    ...(refusal ? [{ about: "Ruff used its defaults, because it refused the project's settings", name: refusal }] : []),
    ...(settings.excluded
      ? [{ about: "Excluded in Ruff's settings, so only the syntax was checked", name: path }]
      : []),
    ...(path.endsWith('.pyi') ? [{ about: 'A stub, so only the syntax was checked', name: path }] : []),
  ];
  const syntaxOnly = settings.excluded || path.endsWith('.pyi') ? [path] : [];
  return { checked: [path], syntaxOnly, problems, notes };
}

/** Fails for a text with a syntax error. */
export async function formatPython(text: string, { json }: RuffSettings): Promise<string> {
  const { formatted, fault } = await runStep(worker, (linter) => linter.format(text, json));
  if (formatted === undefined) throw new SyntaxError(fault);
  return formatted;
}

export async function pythonFixes(path: Path, text: string, line: number, settings: RuffSettings): Promise<Fix[]> {
  const { found } = await lint(path, text, settings);
  // Sorting the imports is reported on the first one's line, and is seldom what is meant there.
  const sortingLast = onLine(found, line).sort((a, b) => Number(a.code === 'I001') - Number(b.code === 'I001'));
  return sortingLast.flatMap(({ fix, message, column }) => {
    const edits = fix?.edits.map(({ content, location: start, end_location: end }) => ({
      path,
      from: offsetIn(text, start.row, start.column),
      to: offsetIn(text, end.row, end.column),
      text: content ?? '',
    }));
    return edits ? [{ title: fix?.message ?? message, columns: [column], edits }] : [];
  });
}
