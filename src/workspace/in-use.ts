// On Windows, a sync client or a virus scanner holds a file for a moment after each change, and others have to wait.
import { isNamed } from './errors';

const WAITS_MS = [0, 50, 200, 500, 750];

export const IN_USE = 'is in use by another program, such as an editor, OneDrive or a virus scanner';

/** Tries `work` for 1.5 s while it fails with one of the errors in `names`, and then lets the error through. */
export async function whileInUse<T>(names: string[], work: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await work(attempt > 0);
    } catch (error) {
      const wait = WAITS_MS[attempt];
      if (wait === undefined || !isNamed(error, ...names)) throw error;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }
}
