// A Vite plugin that patches the pinned just-bash as it is bundled, so that no install script has to. The package is
// one minified line, which rules out a diff. src/runtimes/shell/just-bash.d.ts has the types of what is added.

const BUNDLE = /[\\/]just-bash[\\/]dist[\\/]bundle[\\/]browser\.js(\?|$)/;

/** For version 3.6.0. To upgrade, find each place again: the build fails until each text stands exactly once. */
const PATCHES = [
  {
    why: 'a Bash makes its interpreters through a method, which a subclass can override',
    find: 'await new ia(E,m).executeScript(x)',
    put: 'await this.createInterpreter(E,m).executeScript(x)',
  },
  {
    why: 'that method',
    find: '}logResult(t){',
    put: '}createInterpreter(t,n){return new ia(t,n)}logResult(t){',
  },
  {
    why: 'finished text such as "Ã©" is not taken for bytes and decoded a second time',
    find: 't.stdout=x8(t.stdout),t.stderr=x8(t.stderr),t}',
    put: 't}',
  },
  {
    why: 'the interpreter can be extended, and the codec of pipes replaced by one that keeps every byte',
    find: 'export{ch as Bash,',
    put: 'export function setPipeCodec(codec){ue();M8=_8=codec}export{ia as Interpreter,ch as Bash,',
  },
];

function patched(code, { why, find, put }) {
  const parts = code.split(find);
  if (parts.length !== 2)
    throw new Error(`just-bash has changed. Mend this in src/tooling/just-bash-patch.js: ${why}.`);
  return parts.join(put);
}

const transform = { filter: { id: BUNDLE }, handler: (code) => ({ code: PATCHES.reduce(patched, code), map: null }) };

export default function patchJustBash() {
  const name = 'just-bash-patch';
  return {
    name,
    transform,
    // The development server bundles packages ahead, with plugins of its own.
    config: () => ({ optimizeDeps: { rolldownOptions: { plugins: [{ name, transform }] } } }),
  };
}
