// A page's console, of bounded size.
import { isProblem, type LogEntry } from '../../core/preview';

const MOST_ENTRIES = 300;

/** `log` with `added` at its end, or counted where the same was said before. Problems outlast other entries. */
export function withEntry(log: readonly LogEntry[], added: Omit<LogEntry, 'count'>): LogEntry[] {
  const isSame = (one: LogEntry) =>
    one.text === added.text && one.level === added.level && one.path === added.path && one.line === added.line;
  // The order of plain logs carries meaning, so only a repeat of the last one is folded.
  const earlier = added.level === 'log' ? log.slice(-1).find(isSame) : log.find(isSame);
  if (earlier) return log.map((one) => (one === earlier ? { ...one, count: one.count + 1 } : one));
  const longer = [...log, { ...added, count: 1 }];
  if (longer.length <= MOST_ENTRIES) return longer;
  // With only problems in it, the first ones tell the most.
  const dropped = longer.findIndex((one) => !isProblem(one));
  return longer.toSpliced(dropped, 1);
}
