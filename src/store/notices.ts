// Short messages in the corner of the window, and the log of errors for a bug report.
import { create } from 'zustand';
import { toFailure } from '../core/failure';

/** `command` is for the person to copy. */
export type Toast = { id: number; level: 'info' | 'warning' | 'error'; text: string; command?: string };

const MOST_LOGGED = 100;
const SHOWN_MS = 5000;

export const useNotices = create<{ toasts: Toast[]; log: string[] }>(() => ({ toasts: [], log: [] }));

let serial = 0;

/** All but `info` stay until they are dismissed. */
export function notify(text: string, level: Toast['level'] = 'info', command?: string): void {
  const id = ++serial;
  useNotices.setState(({ toasts }) => ({
    toasts: [...toasts.filter((toast) => toast.text !== text).slice(-3), { id, level, text, command }],
  }));
  if (level === 'info') setTimeout(() => dismiss(id), SHOWN_MS);
}

export const dismiss = (id: number): void =>
  useNotices.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));

export function logError(error: unknown): void {
  const entry = `${new Date().toISOString()} ${(error instanceof Error && error.stack) || String(error)}`;
  useNotices.setState(({ log }) => ({ log: [...log.slice(1 - MOST_LOGGED), entry] }));
}

/** Shows and logs the failure of something that the person asked for: `work().catch(report)`. */
export function report(error: unknown): void {
  logError(error);
  notify(toFailure(error).message, 'error');
}
