// The progress of the writes that are under way.
import { create } from 'zustand';

/** `writes` counts them. */
export const useWriting = create(() => ({ writes: 0, done: 0, total: 0, since: 0 }));

export function whileWriting<T>(write: Promise<T>): Promise<T> {
  useWriting.setState(({ writes }) => ({ writes: writes + 1, done: 0, total: 0, since: Date.now() }));
  return write.finally(() => {
    useWriting.setState(({ writes }) => ({ writes: writes - 1 }));
    void navigator.storage.persist();
  });
}
