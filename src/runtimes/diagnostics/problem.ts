// What the checkers find, and how they offer to mend it. Every place is in the text with LF endings.
import type { Path } from '../../core/path';

export type Severity = 'error' | 'warning';

/** Lines and columns count from 1. */
export type Span = { line: number; column: number; endLine: number; endColumn: number };

/** A file with a `syntax` problem may hide others until it is mended. */
export type Problem = Span & { path: Path; severity: Severity; code: string; message: string; syntax: boolean };

export type Edit = { path: Path; from: number; to: number; text: string };

/** `columns` are where the problems that it mends start. */
export type Fix = { title: string; columns: number[]; edits: Edit[] };

/** Things to say once, whatever the number of files: for each sentence, the names that it applies to. */
export type Note = { about: string; name: string };

/** What one checker made of some files. Those that are not in `checked` were not checked. */
export type Outcome = {
  checked: Path[];
  /** Those of `checked` of which nothing but the syntax was. */
  syntaxOnly?: Path[];
  problems: Problem[];
  notes: Note[];
};

export const noOutcome = (): Outcome => ({ checked: [], problems: [], notes: [] });

export const syntaxOutcome = (path: Path, problems: Problem[]): Outcome => ({
  checked: [path],
  syntaxOnly: [path],
  problems,
  notes: [],
});

export const joinOutcomes = (outcomes: readonly Outcome[]): Required<Outcome> => ({
  syntaxOnly: outcomes.flatMap(({ syntaxOnly }) => syntaxOnly ?? []),
  checked: outcomes.flatMap(({ checked }) => checked),
  problems: outcomes.flatMap(({ problems }) => problems),
  notes: outcomes.flatMap(({ notes }) => notes),
});

export function spanIn(text: string, from: number, to: number): Span {
  const [start, end] = [from, to].map((offset) => text.slice(0, offset).split('\n')) as [string[], string[]];
  const columnOf = (lines: string[]) => (lines.at(-1)?.length ?? 0) + 1;
  return { line: start.length, column: columnOf(start), endLine: end.length, endColumn: columnOf(end) };
}

export const offsetIn = (text: string, line: number, column: number): number =>
  text.split('\n', line - 1).reduce((sum, above) => sum + above.length + 1, column - 1);

export const syntaxProblem = (path: Path, span: Span, message: string): Problem => ({
  ...span,
  path,
  severity: 'error',
  code: 'syntax',
  message,
  syntax: true,
});

/** The problems on a line: those that start there, or else those that run through it. */
export function onLine<T extends Span>(problems: readonly T[], line: number): T[] {
  const starting = problems.filter((problem) => problem.line === line);
  return starting.length ? starting : problems.filter((problem) => problem.line < line && line <= problem.endLine);
}

/** `edits` must be of one file. Those at the same place keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const lastFirst = [...edits].sort((a, b) => a.from - b.from).reverse();
  return lastFirst.reduce((result, edit) => result.slice(0, edit.from) + edit.text + result.slice(edit.to), text);
}
