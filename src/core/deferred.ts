// A promise that is resolved from outside, for code that also runs in Node 20, which lacks `Promise.withResolvers`.

export type Deferred<T> = { promise: Promise<T>; resolve(value: T): void };

export function deferred<T = void>(): Deferred<T> {
  let resolve: (value: T) => void = () => {};
  const promise = new Promise<T>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
