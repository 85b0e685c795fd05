// Bytes, and the hashes that name them.

export type Bytes = Uint8Array<ArrayBuffer>;

/** SHA-256, in hexadecimal. */
export type Hash = string & { readonly brand: 'Hash' };

export const MB = 1024 * 1024;

export const toHex = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

export async function hashOf(bytes: Bytes): Promise<Hash> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return toHex(digest) as Hash;
}

export const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

export const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

export function toBase64(bytes: Bytes): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

export const fromBase64 = (text: string): Bytes => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
