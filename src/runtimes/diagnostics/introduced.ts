// The problems that some changes bring in: those after them that were not there before.
import { type ChangeSet, isContent, touchesFile } from '../../core/change';
import { diffLines } from '../../core/diff';
import { someOf } from '../../core/format';
import { mapParallel } from '../../core/parallel';
import { ancestorsOf, childOf, type Path, ROOT } from '../../core/path';
import type { View } from '../../workspace/cache/shown';
import { check, checkedText, type Report } from './check';
import { CONFIG_NAMES, checkerOf, isScript } from './kinds';
import type { Problem } from './problem';
import type { Reach } from './typescript/engine';
import { dependentsOf } from './typescript/typescript';

const MOST_NEAR_DEPENDENTS = 10;

export type Versions = { changes: ChangeSet; before: View; after: View };

/** Whether any checker could have something to say. It costs nothing to ask. */
export const isWorthChecking = (changes: ChangeSet): boolean =>
  changes.some((change) => touchesFile(change) && checkerOf(change.path));

/** In the files that were written. */
export const introducedIn = (versions: Versions, stop: AbortSignal): Promise<Report> =>
  compare(
    versions,
    versions.changes.flatMap(({ path, after }) => (isContent(after) ? [path] : [])),
    stop,
  );

/** In the files that were not written, but depend on those that were. */
export async function introducedAround(versions: Versions, reach: Reach, stop: AbortSignal): Promise<Report> {
  const { changes, before, after } = versions;
  const isRead = async (path: Path) =>
    isScript(path) || (reach === 'all' && path.endsWith('.json') && (await hasConfigAbove(after, path)));
  const read = await mapParallel(changes, async (change) => isContent(change.before) && isRead(change.path));
  const existing = changes.filter((_, at) => read[at]);
  const pathsOf = (stays: boolean) => existing.filter((one) => isContent(one.after) === stays).map(({ path }) => path);
  const found = [await dependentsOf(before, pathsOf(false), reach), await dependentsOf(after, pathsOf(true), reach)];
  const changed = new Set(changes.map(({ path }) => path));
  const around = [...new Set(found.flatMap(({ files }) => files))].filter((path) => !changed.has(path));
  const report = await compare(versions, reach === 'near' ? around.slice(0, MOST_NEAR_DEPENDENTS) : around, stop);
  const unsearched = someOf([...new Set(found.flatMap((one) => one.unsearched))]);
  return { ...report, notes: unsearched ? [`Not searched for files that depend on the change: ${unsearched}`] : [] };
}

async function hasConfigAbove({ raw }: View, path: Path): Promise<boolean> {
  const names = [ROOT, ...ancestorsOf(path)].flatMap((folder) => CONFIG_NAMES.map((name) => childOf(folder, name)));
  return (await mapParallel(names, (name) => raw.stat(name))).some(Boolean);
}

async function compare({ changes, before, after }: Versions, files: Path[], stop: AbortSignal): Promise<Report> {
  const now = await check(after, { files, cached: false }, stop);
  const changeAt = new Map(changes.map((change) => [change.path, change]));
  const originOf = (path: Path) => {
    const change = changeAt.get(path);
    return !change || isContent(change.before) ? path : change.movedFrom;
  };
  const troubled = [...new Set(now.problems.map(({ path }) => path))];
  const earlier = await check(before, { files: troubled.flatMap((path) => originOf(path) ?? []), cached: false }, stop);
  // Without a check of its earlier version, nothing can be said about what is new in a file.
  const unknown = troubled.filter((path) => stop.aborted && earlier.unchecked.includes(originOf(path) as Path));
  const problems: Problem[][] = [];
  for (const path of troubled.filter((one) => !unknown.includes(one))) {
    const origin = originOf(path);
    const of = (report: Report, wanted?: Path) => report.problems.filter((problem) => problem.path === wanted);
    const old = of(earlier, origin);
    const texts = origin && old.length ? [checkedText(before.raw, origin), checkedText(after.raw, path)] : [];
    const [oldText = '', newText = ''] = await Promise.all(texts);
    problems.push(newProblems(old, of(now, path), oldText, newText));
  }
  const checked = now.checked.filter((path) => !unknown.includes(path));
  const syntaxOnly = now.syntaxOnly.filter((path) => !unknown.includes(path));
  return { ...now, problems: problems.flat(), checked, syntaxOnly, unchecked: [...now.unchecked, ...unknown] };
}

/** Each old problem excuses one new one: on the same line if it can, and else wherever it has moved. */
export function newProblems(old: readonly Problem[], now: readonly Problem[], oldText: string, newText: string) {
  if (!old.length) return [...now];
  const hunks = diffLines(oldText.split('\n'), newText.split('\n'));
  /** Zero for a line that was written anew. */
  const oldLineOf = (line: number) => {
    const above = hunks.findLast(({ afterStart }) => afterStart < line);
    return !above ? line : line > above.afterEnd ? line - above.afterEnd + above.beforeEnd : 0;
  };
  const keys: ((problem: Problem, line: number) => string)[] = [
    ({ code, message }, line) => `${line} ${code} ${message}`,
    ({ code, message }) => `${code} ${message}`,
    ({ code, column }, line) => `${line}:${column} ${code}`,
  ];
  let [excuses, fresh] = [old, now];
  for (const keyOf of keys) {
    const waiting = new Map<string, Problem[]>();
    for (const one of excuses) waiting.set(keyOf(one, one.line), [...(waiting.get(keyOf(one, one.line)) ?? []), one]);
    fresh = fresh.filter((one) => !waiting.get(keyOf(one, oldLineOf(one.line)))?.pop());
    excuses = [...waiting.values()].flat();
  }
  // Mending the syntax uncovers the problems that it hid, which are not the edit's doing.
  const wasBroken = old.some(({ syntax }) => syntax);
  return fresh.filter(({ syntax, line }) => syntax || !wasBroken || !oldLineOf(line));
}
