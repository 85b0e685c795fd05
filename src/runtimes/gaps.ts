// Where the tab falls short of a real machine. Each gap is recorded where it arises, whoever catches the error, so that
// a run has three outcomes: it passed, it failed, or it could not run here.
import { Failure } from '../core/failure';

/**
 * After a `refusal`, the exit code says nothing about the project. After a `difference`, it still counts.
 * `text` is a clause with no full stop and no advice, as in "go is not among this terminal's programs".
 */
export type Gap = { kind: 'refusal' | 'difference'; text: string };

/** Thrown by a program that will not do what was asked, though the real one would. The shell records it. */
export class Refusal extends Failure {
  constructor(text: string) {
    super('invalid', text);
  }
}

const MOST_KEPT = 20;
const MOST_NAMED = 2;
const LONGEST_TEXT = 300;

/** Guests choose the text, so it is kept short and on one line. */
export function addGap(gaps: Gap[], { kind, text }: Gap): void {
  const gap: Gap = {
    kind: kind === 'difference' ? kind : 'refusal',
    text: String(text).slice(0, LONGEST_TEXT).replace(/\s+/g, ' '),
  };
  const alike = gaps.filter((known) => known.kind === gap.kind);
  if (alike.length < MOST_KEPT && !alike.some((known) => known.text === gap.text)) gaps.push(gap);
}

/** The gaps of one kind, as one clause. Empty if there are none. */
export function gapsInWords(gaps: readonly Gap[], kind: Gap['kind']): string {
  const texts = gaps.filter((gap) => gap.kind === kind).map(({ text }) => text);
  const more = texts.length > MOST_NAMED ? [`and ${texts.length - MOST_NAMED} more`] : [];
  return [...texts.slice(0, MOST_NAMED), ...more].join('; ');
}

const WAY_ON = {
  model: 'call ask_to_run, or have the user start Lathe with `lathe --native FOLDER`',
  person: 'use a terminal on your computer, or start Lathe with `lathe --native FOLDER`',
};

/** The line that goes with a command's result, without its ending. Empty if the command met no gap. */
export function gapLine(gaps: readonly Gap[], exitCode: number, reader: keyof typeof WAY_ON): string {
  const refused = gapsInWords(gaps, 'refusal');
  if (refused)
    return `Could not run here: ${refused}. So this is no verdict on the project. To run it for real, ${WAY_ON[reader]}.`;
  const different = gapsInWords(gaps, 'difference');
  const advice = exitCode ? ` If that may be the cause, ${WAY_ON[reader]}.` : '';
  return different && `Different here: ${different}.${advice}`;
}
