// A Vite plugin: `import address from './x.ts?guest'` bundles x.ts into one module that a sandbox can run.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { rolldown } from 'rolldown';

const CACHE = path.resolve(import.meta.dirname, '../../.cache/guests');

/** Inside a guest, `?raw` gives a file's text, as it does in Vite. */
const raw = {
  name: 'raw',
  resolveId: {
    filter: { id: /\?raw$/ },
    handler: (id, importer) => path.resolve(path.dirname(importer), id),
  },
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: fs.readFileSync(id.slice(0, -4), 'utf8'), moduleType: 'text' }),
  },
};

/** Libraries probe for Node's modules with `require`, and do without when they get an empty one. */
const withoutNode = {
  name: 'without-node',
  resolveId: {
    filter: { id: /^(node:)?(util|timers|timers\/promises|stream)$/ },
    handler: (_id, _importer, { kind }) => (kind === 'require-call' ? '\0empty' : null),
  },
  load: { filter: { id: /^\0empty$/ }, handler: () => 'module.exports = {};' },
};

/** Inside a guest, `?script` gives a module's own bundle as text. `sources` collects what went into it. */
const script = (sources) => ({
  name: 'script',
  resolveId: {
    filter: { id: /\?script$/ },
    async handler(id, importer) {
      return `${(await this.resolve(id.slice(0, -'?script'.length), importer)).id}?script`;
    },
  },
  load: {
    filter: { id: /\?script$/ },
    async handler(id) {
      const output = { format: 'iife', name: 'library', exports: 'named' };
      return { code: await bundle(id.slice(0, -'?script'.length), sources, output), moduleType: 'text' };
    },
  },
});

async function bundle(input, sources, output) {
  const plugins = [raw, withoutNode, script(sources)];
  const build = await rolldown({ input, platform: 'browser', plugins, logLevel: 'silent' });
  // Names stay, since programs print the names of classes and functions.
  const minify = { mangle: { keepNames: true }, compress: false };
  const [{ code, moduleIds, imports }] = (await build.generate({ ...output, codeSplitting: false, minify })).output;
  await build.close();
  if (imports.length) throw new Error(`${input} imports ${imports.join(', ')}, which a sandbox cannot load.`);
  sources.push(input, ...moduleIds.map((id) => id.replace(/\?raw$/, '')).filter((id) => fs.existsSync(id)));
  return code;
}

const stampOf = (files) => files.map((file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs).join();

/** Test files that run side by side may write the same bundle. */
function writeWhole(file, text) {
  const draft = `${file}.${crypto.randomUUID()}`;
  fs.writeFileSync(draft, text);
  fs.renameSync(draft, file);
}

/** Resolves to the bundle's file and the files that went into it. It is made again only when one of those changed. */
export async function bundleGuest(entry) {
  const folder = path.join(CACHE, createHash('sha256').update(entry).digest('hex').slice(0, 12));
  const file = path.join(folder, `${/runtimes[\\/](\w+)/.exec(entry)?.[1]}-guest-${path.parse(entry).name}.js`);
  const record = path.join(folder, 'inputs.json');
  const known = fs.existsSync(record) && JSON.parse(fs.readFileSync(record, 'utf8'));
  if (known && known.stamp === stampOf(known.inputs)) return { file, inputs: known.inputs };

  const inputs = [import.meta.filename];
  const code = await bundle(entry, inputs, { format: 'esm' });
  fs.mkdirSync(folder, { recursive: true });
  writeWhole(file, code);
  writeWhole(record, JSON.stringify({ inputs, stamp: stampOf(inputs) }));
  return { file, inputs };
}

export default function guests() {
  let isBuild = true;
  return {
    name: 'guests',
    enforce: 'pre',
    configResolved({ command }) {
      isBuild = command === 'build';
    },
    load: {
      filter: { id: /\?guest$/ },
      async handler(id) {
        const { file, inputs } = await bundleGuest(id.slice(0, -'?guest'.length));
        if (isBuild) return `export { default } from ${JSON.stringify(`${file}?url&no-inline`)};`;
        for (const input of inputs) if (!input.includes('node_modules')) this.addWatchFile(input);
        return `export default URL.createObjectURL(new Blob([${JSON.stringify(fs.readFileSync(file, 'utf8'))}]));`;
      },
    },
  };
}
