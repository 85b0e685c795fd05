// Writes that need no review: undo, redo and the person's own saves. They go through the writer like any other, so
// later work is merged, never lost.
import { Failure } from '../core/failure';
import type { Path } from '../core/path';
import type { Proposal } from '../core/proposal';
import { type HistoryEntry, nextToRedo, nextToUndo } from '../core/review/history';
import { withoutPaths } from '../core/review/items';
import type { Purpose, WriteOutcome } from '../core/review/outcome';
import { serially } from '../core/serial';
import type { Executor, Holder, Surroundings } from './ports';
import type { Recording, RecordingParts } from './recording';

/** An undo or redo that wrote nothing. `paths` stood in its way; `others` is whether it has any other files. */
export type Obstacle = { entries: HistoryEntry[]; message: string; paths: Path[]; others: boolean };

export type ObstacleState = { obstacle: Obstacle | null };

type Parts = RecordingParts &
  Pick<Surroundings, 'isFolderReachable'> & {
    executor: Executor;
    recording: Recording;
    obstacle: Holder<ObstacleState>;
  };

export function createUndo({ storage, history, chats, executor, recording, obstacle, isFolderReachable, emit }: Parts) {
  const inTurn = serially();

  async function write(proposals: Proposal[], purpose: Purpose): Promise<WriteOutcome> {
    if (!(await isFolderReachable())) {
      return {
        ok: false,
        failure: { type: 'permission', message: 'Lathe has lost access to the folder.' },
        culprits: [],
      };
    }
    const outcome = await executor.write(proposals, purpose);
    if (outcome.ok) recording.record(outcome.receipt);
    else await isFolderReachable();
    await storage.settled();
    return outcome;
  }

  async function flip(entries: HistoryEntry[], except: Path[]): Promise<void> {
    if (!entries.length) return emit({ kind: 'notice', text: 'There is nothing to undo or redo.', level: 'info' });
    obstacle.setState({ obstacle: null });
    const reversesWithout = (paths: Path[]) =>
      entries.map(({ reverse }) => ({ changes: withoutPaths(reverse.changes, paths), intents: reverse.intents }));
    // Their chats are told in the same transaction as the history, so they must be alive by then.
    await Promise.all(entries.map(({ chatId = '' }) => chats.open(chatId)));
    const outcome = await write(reversesWithout(except), {
      kind: 'flip',
      entryIds: entries.map(({ id }) => id),
      except,
    });
    if (outcome.ok) return;
    const paths = [...except, ...outcome.culprits];
    const rest = reversesWithout(paths);
    const others =
      outcome.culprits.length > 0 &&
      rest.some(({ changes }) => changes.length) &&
      rest.every(({ intents }) => !intents.length);
    obstacle.setState({ obstacle: { entries, message: outcome.failure.message, paths, others } });
  }

  /** Clicks in quick succession each act on the history as the one before left it. */
  const flipPicked = (pick: (all: HistoryEntry[]) => (HistoryEntry | undefined)[], except: Path[] = []) =>
    inTurn(() => {
      const picked = pick(history.entries()).filter((entry) => entry !== undefined);
      return flip(picked, except);
    });

  return {
    undoLatest: () => flipPicked((all) => [nextToUndo(all)]),
    redoLatest: () => flipPicked((all) => [nextToRedo(all)]),

    /** Never something that the person did themselves. An entry of format 1 names its turn, but not its chat. */
    undoLatestOf: (chatId: string) =>
      flipPicked((all) => [nextToUndo(all.filter((entry) => (entry.chatId ? entry.chatId === chatId : entry.turnId)))]),

    undoTurn: (turnId: string) =>
      flipPicked((all) => all.filter((entry) => entry.turnId === turnId && !entry.undone).reverse()),

    /** Undoes the entries, or redoes those that are undone, leaving the files in `except` as they are. */
    flipEntries: (entries: HistoryEntry[], except?: Path[]) =>
      flipPicked((all) => entries.filter((entry) => all.includes(entry)), except),

    async writeForPerson(description: string, proposal: Proposal): Promise<void> {
      const outcome = await write([proposal], { kind: 'person', description });
      if (!outcome.ok) throw new Failure(outcome.failure.type, outcome.failure.message);
    },
  };
}
