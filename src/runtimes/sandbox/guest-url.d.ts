// The types of the imports that src/tooling/guest-plugin.js resolves.
declare module '*?guest' {
  /** The address of the module, bundled with all that it imports. */
  const address: string;
  export default address;
}

declare module '*?script' {
  /** Inside a guest: the module as the text of a script, which leaves its exports in the variable `library`. */
  const text: string;
  export default text;
}
