// Keeps the page's view of the debugger up to date, and breakpoints with the files that move.
import { proxy } from 'comlink';
import { movesIn } from '../../core/change';
import { report } from '../notices';
import { onWritten } from '../review/written';
import { moveBreakpoints } from './breakpoints';
import { debugApi, receive } from './debug';

export default function start(): void {
  debugApi.watch(proxy(receive)).catch(report);
  onWritten(({ landed }) => {
    for (const { changes } of landed) moveBreakpoints(movesIn(changes));
  });
}
