// `ruff check` and `ruff format`. The real one is a native program, so Lathe's own build of Ruff does the work.
import { version } from '@astral-sh/ruff-wasm-web/package.json';
import { utf8 } from '../../../core/bytes';
import { Failure, messageOf } from '../../../core/failure';
import { plural } from '../../../core/format';
import { MOUNT, type Path, parsePath } from '../../../core/path';
import { shownAt } from '../../../workspace/cache/shown';
import { Refusal } from '../../gaps';
import { readFlags } from '../../node/flags';
import { absolute } from '../../node/tree';
import type { Invocation, Program } from '../../program';
import { relativePath } from '../../shell/filesystem';
import { checkedText } from '../check';
import { checkPython, formatPython } from './python';
import { type RuffSettings, settingsFinder } from './settings';

const GRAMMAR = { valued: ['output-format'], short: { q: 'quiet', V: 'version' } };

const OPTIONS: Record<string, RegExp> = {
  check: /^(quiet|no-cache|no-fix|force-exclude|output-format)$/,
  format: /^(quiet|no-cache|force-exclude|check)$/,
};

const NATIVE = 'ruff is a native program';

type Source = { path: Path; shown: string; settings: RuffSettings };

export const ruffProgram: Program = async (invocation) => {
  const flags = readFlags(invocation.argv.slice(1), GRAMMAR);
  const [command = '', ...operands] = flags.operands;
  const say = (line: string) => invocation.stdout(utf8(`${line}\n`));
  if (command === 'version' || flags.values.has('version')) return say(`ruff ${version} (Lathe's own)`) ?? 0;
  if (!Object.hasOwn(OPTIONS, command)) throw new Refusal(`${NATIVE}, and Lathe's own has only check and format`);
  const option = [...flags.values.keys()].find((name) => !OPTIONS[command]?.test(name));
  if (option) throw new Refusal(`${NATIVE}, and Lathe's own has no --${option}`);
  invocation.onGap({ kind: 'difference', text: `${NATIVE}, so Lathe's Ruff ${version} did the work` });
  const sources = await sourcesAt(operands.length ? operands : ['.'], invocation);
  return command === 'check'
    ? check(sources, invocation, say)
    : format(sources, invocation, flags.values.has('check'), say);
};

/** As in Ruff, a file that is named is taken even if the settings exclude it. */
async function sourcesAt(operands: string[], { work, cwd, signal }: Invocation): Promise<Source[]> {
  const settingsOf = settingsFinder(work.raw);
  const sources = new Map<Path, Source>();
  for (const operand of operands) {
    const start = parsePath(absolute(cwd, operand));
    if (!(await work.files.stat(start))) throw new Failure('not_found', `${operand}: No such file or directory`);
    for (const path of (await shownAt(work, start, signal)).files) {
      if (path !== start && (!/\.pyi?$/.test(path) || work.workspace.secrets.isSecret(path))) continue;
      const settings = await settingsOf(path);
      const shown = relativePath(cwd, `${MOUNT}/${path}`);
      if (path === start || !settings.excluded)
        sources.set(path, { path, shown, settings: { ...settings, excluded: false } });
    }
  }
  return [...sources.values()];
}

async function check(sources: Source[], { work, signal, onGap }: Invocation, say: (line: string) => void) {
  let found = 0;
  for (const { path, shown, settings } of sources) {
    signal.throwIfAborted();
    const { problems, notes } = await checkPython(path, await checkedText(work.files, path), settings);
    for (const { about, name } of notes)
      if (/refused/.test(about)) onGap({ kind: 'refusal', text: `${about}: ${name}` });
    problems.sort((a, b) => a.line - b.line || a.column - b.column);
    for (const { line, column, code, message } of problems) say(`${shown}:${line}:${column}: ${code} ${message}`);
    found += problems.length;
  }
  say(found ? `Found ${plural(found, 'error')}.` : 'All checks passed!');
  return Number(found > 0);
}

async function format(sources: Source[], invocation: Invocation, onlyChecks: boolean, say: (line: string) => void) {
  const { work, signal } = invocation;
  let [changed, broken] = [0, 0];
  for (const { path, shown, settings } of sources) {
    signal.throwIfAborted();
    // Ruff's browser build never sees a file's name, and would lay a stub out as a module.
    if (path.endsWith('.pyi')) continue;
    const bytes = await work.files.read(path);
    try {
      const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
      const formatted = await formatPython(text, settings);
      if (formatted === text) continue;
      changed++;
      if (onlyChecks) say(`Would reformat: ${shown}`);
      else await work.files.write(path, utf8(formatted));
    } catch (error) {
      if (error instanceof Failure) throw error;
      broken++;
      invocation.stderr(utf8(`error: Failed to format ${shown}: ${messageOf(error)}\n`));
    }
  }
  const [did, left] = onlyChecks ? ['would be reformatted', 'already formatted'] : ['reformatted', 'left unchanged'];
  say(`${plural(changed, 'file')} ${did}, ${plural(sources.length - changed - broken, 'file')} ${left}`);
  return broken ? 2 : Number(onlyChecks && changed > 0);
}
