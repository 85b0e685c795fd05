// How much of the past is kept for each folder.
import { MB } from '../bytes';

export const RETENTION = {
  /** Older approvals are dropped beyond either limit, but the latest few always stay. */
  mostEntries: 500,
  mostBytes: 1024 * MB,
  alwaysKept: 10,
  /** How long the diffs in a chat's cards stay viewable when nothing else needs their content. */
  cardDiffDays: 7,
};
