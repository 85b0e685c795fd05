// history. The lines are kept by the page, which also clears them.
import type { ShellState } from '../protocol';
import { command, countOf } from './define';

export const historyOf = ({ history = [] }: ShellState) =>
  command('history', { options: 'c' }, async ({ has, operands: [count], print }) => {
    const lines = history.map((line, at) => `${String(at + 1).padStart(5)}  ${line}\n`);
    if (!has('c')) print(lines.slice(count ? Math.max(0, lines.length - countOf(count)) : 0).join(''));
  });
