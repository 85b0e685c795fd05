// A Vite plugin: bundles the runner for Node into dist/runner, so that the packed file needs no other package.
import path from 'node:path';
import { build } from 'rolldown';

const SOURCE = path.join(import.meta.dirname, '../../src/runner');
const ENTRIES = { 'runner.mjs': 'main.ts', 'keeper.mjs': 'processes/keeper.ts' };

export const bundleRunner = (folder) =>
  Promise.all(
    Object.entries(ENTRIES).map(([name, entry]) =>
      build({
        input: path.join(SOURCE, entry),
        platform: 'node',
        // ws looks for these, and does without.
        external: ['bufferutil', 'utf-8-validate'],
        output: { file: path.join(folder, name), codeSplitting: false },
      }),
    ),
  );

export default function runner() {
  return { name: 'runner', apply: 'build', writeBundle: ({ dir }) => bundleRunner(path.join(dir, 'runner')) };
}
