// Refuses what a browser tab cannot do, and has the executor record it, since the program may swallow the error.
import { coded } from './errors';
import { host } from './host';

/** A test that catches one of these must not pass by it, so the test runners look here. */
export const refusals: Error[] = [];

const MOST_KEPT = 10_000;

/** For each installed module that is loading, outermost first: the refusals that it has met. */
const undecided: Error[][] = [];
/** Those that a package then did without. */
const forgiven: Error[] = [];

function record(error: Error): void {
  if (refusals.length >= MOST_KEPT) return;
  refusals.push(error);
  host.post.gap({ kind: 'refusal', text: error.message });
}

function raise(error: Error): Error {
  const met = undecided.at(-1);
  if (met) met.push(error);
  else record(error);
  return error;
}

/** The error to throw. `what` and `why` are clauses, with no advice: the terminal adds the way on. */
export function refusal(what: string, why: string, code = 'ERR_NOT_IN_BROWSER'): Error {
  return raise(coded(code, `${what} cannot work in a browser tab, since ${why}`));
}

export function refuse(what: string, why: string): never {
  throw refusal(what, why);
}

/** Functions by these names that all refuse. They can be called, constructed and extended. */
export const refusing = (module: string, why: string, names: string): Record<string, (...args: unknown[]) => unknown> =>
  Object.fromEntries(
    names.split(' ').map((name) => {
      function refused() {
        refuse(`${module}.${name}`, why);
      }
      return [name, refused];
    }),
  );

/**
 * Runs the code of an installed module. A package that loads in spite of a refusal has a fallback, so that one does not
 * count. One that then fails gives the refusal in place of its own error, which would advise installing again.
 */
export function loadingPackage<T>(load: () => T): T {
  const met: Error[] = [];
  undecided.push(met);
  try {
    const loaded = load();
    undecided.pop();
    forgiven.push(...met);
    return loaded;
  } catch (error) {
    undecided.pop();
    const cause = met.at(-1);
    throw cause ? raise(cause) : error;
  }
}

/** For a program that ends badly. If it is a package's own, it may have caught a refusal only to complain and exit. */
export function recordUndecided(isPackageProgram: boolean): void {
  const cause = undecided.flat().at(-1) ?? (isPackageProgram ? forgiven.at(-1) : undefined);
  if (cause) record(cause);
}
