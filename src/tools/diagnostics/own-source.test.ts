import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../../testing/disk.js';
import { caller } from '../../testing/inline-worker.js';
import { nodeReader, nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { diagnosticsSet } from './set';

const ROOT = path.join(import.meta.dirname, '../../..');

/** All of the source takes minutes, so by default a part stands for it. SOURCE=src checks all. */
const SOURCE = process.env.SOURCE ?? 'src/core';

/** A copy of Lathe's source, with its real packages. */
function copyOfLathe() {
  const dir = tempFolder();
  for (const name of [SOURCE, 'tsconfig.json', 'package.json']) {
    fs.cpSync(path.join(ROOT, name), path.join(dir, name), { recursive: true });
  }
  fs.symlinkSync(fs.realpathSync(path.join(ROOT, 'node_modules')), path.join(dir, 'node_modules'), 'junction');
  const workspace = nodeWorkspace(dir);
  // Like the browser, the workspace sees no links, so the packages are read from where they really are.
  const packages = nodeReader(path.dirname(fs.realpathSync(path.join(ROOT, 'node_modules'))));
  for (const [name, own] of Object.entries(workspace.disk)) {
    workspace.disk[name] = (at) => (at.startsWith('node_modules') ? packages[name](at) : own(at));
  }
  const { list } = workspace.disk;
  workspace.disk.list = async (at) => [...(await list(at)), ...(at ? [] : [{ name: 'node_modules', kind: 'folder' }])];
  workspace.watch.isLive = async () => true;
  return { dir, workspace };
}

function tsc(dir) {
  const words = [path.join(ROOT, 'node_modules/typescript/bin/tsc'), '--noEmit', '--pretty', 'false'];
  const { stdout } = spawnSync(process.execPath, words, { cwd: dir, encoding: 'utf8' });
  return Array.from(stdout.matchAll(/^(\S+)\((\d+),(\d+)\): error (TS\d+)/gm), (found) =>
    found.slice(1).join(' '),
  ).sort();
}

test("on Lathe's own source, clean and with faults, the problems are those of tsc", { timeout: 600_000 }, async () => {
  const { dir, workspace } = copyOfLathe();
  const call = caller(diagnosticsSet, workspace);
  const ours = async () => {
    let said = await call('get_diagnostics', { file: 'src' });
    while (said.includes('Call again')) said = await call('get_diagnostics', { file: 'src' });
    expect(said).not.toMatch(/were not checked|not installed/);
    return Array.from(said.matchAll(/^(\S+):(\d+):(\d+) error (TS\d+)/gm), (found) => found.slice(1).join(' ')).sort();
  };
  expect(await ours()).toEqual(tsc(dir));

  const altered = (file, from, to) => [file, fs.readFileSync(path.join(dir, file), 'utf8').replace(from, to)];
  const faults = Object.fromEntries([
    altered('src/core/format.ts', 'export const plural', 'export const plurals'),
    altered('src/core/bytes.ts', 'utf8 = (text: string)', 'utf8 = (text: number)'),
    altered('src/core/change.ts', "from './path'", "from 'no-such-package'"),
    ['src/core/added.tsx', "import { z } from 'zod';\nexport const added = <p colour={z.text()} />;\n"],
  ]);
  put(dir, faults);
  workspace.watch.report(Object.keys(faults));
  const expected = tsc(dir);
  expect(expected.length).toBeGreaterThan(4);
  expect(await ours()).toEqual(expected);
});
