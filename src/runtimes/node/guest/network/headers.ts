// The headers of a message that is being written, checked as Node checks them.
import { coded } from '../errors';

export type HeaderValue = string | number | readonly string[];

export function validateHeaderName(name: unknown): void {
  if (typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) return;
  throw coded('ERR_INVALID_HTTP_TOKEN', `Header name must be a valid HTTP token ["${name}"]`, TypeError);
}

export function validateHeaderValue(name: string, value: unknown): void {
  if (value === undefined)
    throw coded('ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`, TypeError);
  if (/[^\t\x20-\x7e\x80-\xff]/.test(String(value)))
    throw coded('ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`, TypeError);
}

/** Headers may be given as an object, as pairs, or as one list of names and values. */
export function pairsIn(given: unknown): [string, HeaderValue][] {
  if (!Array.isArray(given)) return Object.entries(given ?? {});
  if (Array.isArray(given[0])) return given;
  return given.flatMap((name, at) => (at % 2 ? [] : [[name, given[at + 1]] as [string, HeaderValue]]));
}

export class HeaderList {
  /** By the name in lower case. */
  readonly #headers = new Map<string, [string, HeaderValue]>();

  get pairs(): [string, HeaderValue][] {
    return [...this.#headers.values()];
  }

  get(name: string): HeaderValue | undefined {
    return this.#headers.get(name.toLowerCase())?.[1];
  }

  set(name: string, value: HeaderValue): void {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#headers.set(name.toLowerCase(), [name, value]);
  }

  append(name: string, value: HeaderValue): void {
    const earlier = this.get(name);
    this.set(name, earlier === undefined ? value : [earlier, value].flat().map(String));
  }

  remove(name: string): void {
    this.#headers.delete(name.toLowerCase());
  }

  /** As they are sent. */
  toString(): string {
    const valuesOf = (name: string, value: HeaderValue) =>
      /^cookie$/i.test(name) ? [[value].flat().join('; ')] : [value].flat();
    return this.pairs.flatMap(([name, value]) => valuesOf(name, value).map((one) => `${name}: ${one}\r\n`)).join('');
  }
}
