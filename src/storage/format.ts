// The version of the stored format, and the migrations that bring older records up to it.
import { Failure } from '../core/failure';
import { giveChatsTheirDrafts } from './format-2';
import { load, save, saved } from './records';

/** The migration at index n takes format n + 1 to n + 2. What it saves without awaiting lands with the new number. */
const MIGRATIONS: readonly (() => Promise<void>)[] = [giveChatsTheirDrafts];

export const FORMAT = MIGRATIONS.length + 1;

/** Runs before anything else is read. Records from a later release are left untouched. */
export async function upgradeStorage(): Promise<void> {
  const stored = await load<number>('format');
  if (stored === undefined) return save('format', FORMAT);
  if (stored > FORMAT) {
    throw new Failure(
      'conflict',
      'Your chats and history were saved by a newer version of Lathe. Update Lathe to open them.',
    );
  }
  for (const [at, migrate] of MIGRATIONS.slice(stored - 1).entries()) {
    await migrate();
    save('format', stored + at + 1);
    await saved();
  }
}
