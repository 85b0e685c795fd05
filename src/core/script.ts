// Tells a script by its first line.

/** Rust's `#![attribute]` is none. */
export const isScript = (bytes: Uint8Array): boolean => /^#! ?\//.test(String.fromCharCode(...bytes.subarray(0, 4)));
