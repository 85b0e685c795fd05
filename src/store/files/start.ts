// After each write, tabs go along with the files that moved, and scripts that lost their mode are named.
import { movesIn } from '../../core/change';
import { someOf } from '../../core/format';
import type { Receipt } from '../../core/review/outcome';
import { chmodCommand } from '../../core/script';
import { notify } from '../notices';
import { onWritten } from '../review/written';
import { useRunner } from '../runner/runner';
import { disk } from './disk';
import { followMoves } from './documents';

export default function start(): void {
  onWritten(({ landed }) => Promise.all(landed.map(({ changes }) => followMoves(movesIn(changes)))));
  onWritten(warnOfLostModes);
}

/** A review has said so before it was approved, and the runner keeps modes. */
async function warnOfLostModes({ purpose, landed }: Receipt): Promise<void> {
  if (purpose.kind === 'review' || useRunner.getState().connection.state === 'connected') return;
  const changes = landed.flatMap((one) => one.changes);
  const remade = changes.filter(({ before, movedFrom }) => !before && (movedFrom || purpose.kind === 'flip'));
  const scripts = remade.length ? await disk.scriptsWithoutMode(remade) : [];
  if (!scripts.length) return;
  const loses = scripts.length > 1 ? 'they lose their' : 'it loses its';
  notify(
    `The browser had to write ${someOf(scripts)} anew, so ${loses} executable bit. To mend that, run this in the folder, in your own terminal:`,
    'warning',
    chmodCommand(scripts),
  );
}
