// Holds the two rules of the architecture: imports point one way, and only the writer changes the person's folder.
import fs from 'node:fs';
import path from 'node:path';

const MAY_IMPORT = {
  core: [],
  storage: ['core'],
  workspace: ['core', 'storage'],
  runtimes: ['core', 'workspace'],
  tools: ['core', 'workspace', 'runtimes'],
  runner: ['core', 'workspace'],
  executor: ['core', 'workspace', 'tools'],
  models: ['core', 'storage'],
  agent: ['core'],
  conversation: ['core', 'agent'],
  store: ['core', 'storage', 'workspace', 'runtimes', 'tools', 'executor', 'models', 'agent', 'conversation'],
  ui: ['store', 'core'],
};

const CHANGES_DISK =
  /\b(createWritable|removeEntry|createSyncAccessHandle)\(|Handle\([^;]*\bcreate\b|[hH]andle\)?\.(move|remove)\(/;

/** The writer, and the code that writes to the browser's private storage, never to a folder of the person's. */
const MAY_CHANGE_DISK = ['workspace/writer/disk.ts', 'storage/sample.ts', 'models/built-in/'];

const faults = [];
for (const name of fs.readdirSync('src', { recursive: true }).map((found) => found.replaceAll(path.sep, '/'))) {
  if (!/\.tsx?$/.test(name) || name.includes('.test.')) continue;
  const source = fs.readFileSync(`src/${name}`, 'utf8');
  const [layer] = name.split('/');
  for (const [, target] of source.matchAll(/(?:from |import |import\(|new URL\()'(\.[^']*)'/g)) {
    const [other] = path.posix.join(path.posix.dirname(name), target).split('/');
    if (MAY_IMPORT[layer] && other !== layer && !MAY_IMPORT[layer].includes(other)) {
      faults.push(`src/${name}: ${layer} may not import ${target}`);
    }
  }
  if (['agent', 'conversation'].includes(layer) && /from '(react|zustand)|\b(document|navigator)\./.test(source)) {
    faults.push(`src/${name}: ${layer} uses neither React, Zustand nor the DOM`);
  }
  if (CHANGES_DISK.test(source) && !MAY_CHANGE_DISK.some((allowed) => name.startsWith(allowed))) {
    faults.push(`src/${name}: only the writer may change the disk`);
  }
}
console.log(faults.join('\n') || 'Imports follow the architecture.');
process.exit(faults.length ? 1 : 0);
