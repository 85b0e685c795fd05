// Undo and redo, for the buttons and commands.
import { session } from '../session';

export const { undoLatest, redoLatest, undoTurn, flipEntries } = session;
