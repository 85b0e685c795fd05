// What the person has chosen so far in a review, and the decision that it adds up to.
import type { Path } from '../path';
import type { Proposal } from '../proposal';
import { itemsOf } from './items';
import type { Decision } from './review';

/** The row that stands for the proposal's intents. No file's row has this path. */
export const REPOSITORY = '.git' as Path;

export const rowsOf = ({ changes, intents }: Proposal): Path[] => [
  ...itemsOf(changes).map(({ path }) => path),
  ...(intents.length ? [REPOSITORY] : []),
];

/** The files of a switch or a pull cannot be approved in part. */
export const isIndivisible = ({ intents }: Proposal): boolean => intents.some(({ carriesFiles }) => carriesFiles);

export type FileChoice = {
  decided?: 'approved' | 'rejected';
  /** It was rejected with the button, and not by its checkbox, so that Approve takes that back. */
  byButton?: boolean;
  /** Hunks, by index. */
  leftOut?: number[];
  /** The whole file, where it is not as proposed. */
  text?: string;
  edited?: boolean;
};

/** `line` counts from 1 in the file as the person has left it, and `code` is that line when they began to comment. */
export type Comment = { path: Path; line: number; code: string; text: string };

export type Choices = {
  files: ReadonlyMap<Path, FileChoice>;
  reason: string;
  comments: Comment[];
  /** The comment that is being written. It counts like any other once it has text. */
  unfinished?: Comment;
};

export const NO_CHOICES: Choices = { files: new Map(), reason: '', comments: [] };

export const withFileChoice = ({ files }: Choices, path: Path, change: FileChoice): Pick<Choices, 'files'> => ({
  files: new Map(files).set(path, { ...files.get(path), ...change }),
});

export const commentsOf = ({ comments, unfinished }: Choices): Comment[] =>
  unfinished?.text.trim() ? [...comments, { ...unfinished, text: unfinished.text.trim() }] : comments;

/** All that the person has typed for the model. */
export function remarksOf(choices: Choices): string {
  const comments = commentsOf(choices).map(
    ({ path, line, code, text }) => `${path}:${line}: ${code.trim()}\n> ${text}`,
  );
  return [choices.reason.trim(), ...comments].filter(Boolean).join('\n\n');
}

/** Approves those of `rows` that are not rejected. */
export function decisionOf(rows: readonly Path[], choices: Choices): Decision {
  const { files } = choices;
  const approved = rows.filter((path) => files.get(path)?.decided !== 'rejected');
  return {
    approved: approved
      .filter((path) => path !== REPOSITORY)
      .map((path) => ({ path, text: files.get(path)?.text, edited: files.get(path)?.edited })),
    intents: approved.includes(REPOSITORY),
    reason: remarksOf(choices),
  };
}
