// Errors with Node's codes.

export type AnyFunction = (...args: unknown[]) => unknown;

export const coded = (code: string, message: string, Kind: ErrorConstructor = Error) =>
  Object.assign(new Kind(message), { code });

function received(value: unknown): string {
  if (value == null) return String(value);
  if (typeof value === 'object') return `an instance of ${value.constructor?.name ?? 'Object'}`;
  if (typeof value === 'function') return `function ${value.name}`;
  return `type ${typeof value} (${typeof value === 'string' ? `'${value.slice(0, 25)}'` : String(value)})`;
}

export const wrongType = (name: string, wanted: string, value: unknown) =>
  coded('ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${wanted}. Received ${received(value)}`, TypeError);

export function checkFunction(name: string, value: unknown): asserts value is AnyFunction {
  if (typeof value !== 'function') throw wrongType(name, 'of type function', value);
}

export const isObject = (value: unknown): value is Record<PropertyKey, unknown> =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';
