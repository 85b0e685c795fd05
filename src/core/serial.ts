// Work that must take turns.

/** The returned function starts each piece of work once the one before has ended, whether or not that one failed. */
export function serially(): <T>(work: () => T | Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}
