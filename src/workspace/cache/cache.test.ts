import 'fake-indexeddb/auto';
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { utf8 } from '../../core/bytes';
import { put, snapshot } from '../../testing/disk.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { beginWork } from '../workspace';
import { cacheOf } from './cache';
import { candidates, nothingSkipped } from './candidates';
import { forgetSavedText, loadShard, SHARDS } from './saved';
import { shownAt } from './shown';
import { Texts } from './texts';
import { ANYTHING, filterTest, withFilter } from './trigrams';

function watched(dir) {
  const workspace = nodeWorkspace(dir);
  workspace.watch.isLive = async () => true;
  return workspace;
}

async function searched(workspace, skipped = nothingSkipped()) {
  const work = beginWork(workspace);
  const found = {};
  for await (const batch of candidates(work, await shownAt(work, ''), { need: ANYTHING, skipped })) {
    for (const { path, bytes } of batch) found[path] = Buffer.from(bytes).toString();
  }
  return found;
}

function aged(dir) {
  for (const name of Object.keys(snapshot(dir))) fs.utimesSync(`${dir}/${name}`, 1000, 1000);
  return dir;
}

const savedPaths = async ({ id }) =>
  (await Promise.all(SHARDS.map((shard) => loadShard(id, shard)))).flat().map(([path]) => path);

test('the filter never rules out a text that holds what is needed', () => {
  const part = fc.string({ unit: 'grapheme' });
  const holds = fc.property(part, part, part, (before, needle, after) => {
    const text = utf8(before + needle + after);
    return filterTest(needle.replace(/[a-z]/g, (letter) => letter.toUpperCase()))(withFilter(text), text.length);
  });
  fc.assert(holds);
  expect(filterTest({ all: ['hay', 'needle'] })(withFilter(utf8('a haystack')), 10)).toBe(false);
});

test('after any reported changes, the cache shows what is on disk', async () => {
  const path = fc.array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 });
  const step = fc.tuple(path, fc.constantFrom('one', 'two', null), fc.boolean());
  const follows = fc.asyncProperty(fc.array(step, { minLength: 10 }), async (steps) => {
    const dir = tempFolder();
    const workspace = watched(dir);
    for (const [parts, content, look] of steps) {
      const paths = parts.map((_, at) => parts.slice(0, at + 1).join('/'));
      // Like the browser, report only the topmost path that changes.
      const top = paths.find((one) => !fs.statSync(`${dir}/${one}`, { throwIfNoEntry: false })?.isDirectory());
      put(dir, { [top ?? paths.at(-1)]: null });
      if (content) put(dir, { [paths.at(-1)]: content });
      workspace.watch.report([top ?? paths.at(-1)]);
      if (look) expect(await searched(workspace)).toEqual(snapshot(dir));
    }
  });
  await fc.assert(follows, { numRuns: 40 });
});

test('a change to an ignore file changes what is searched', async () => {
  const dir = tempFolder({ 'a/b.log': 'b', '.git/HEAD': '' });
  const workspace = watched(dir);
  expect(await searched(workspace)).toEqual({ 'a/b.log': 'b' });
  put(dir, { '.git/info/exclude': '*.log' });
  workspace.watch.report(['.git/info']);
  expect(await searched(workspace)).toEqual({});
});

test('the next visit reads only the files that changed, and no secret is ever saved', async () => {
  const dir = aged(tempFolder({ 'same.txt': 'same', 'edited.txt': 'old', 'gone.txt': '', '.env': 'TOKEN=1' }));
  const first = watched(dir);
  await cacheOf(first).fill();
  await cacheOf(first).settled();
  expect((await savedPaths(first)).sort()).toEqual(['edited.txt', 'gone.txt', 'same.txt']);

  put(dir, { 'edited.txt': 'new', 'gone.txt': null });
  const second = watched(dir);
  const reads = vi.spyOn(File.prototype, 'arrayBuffer');
  expect(await searched(second)).toEqual({ 'edited.txt': 'new', 'same.txt': 'same' });
  expect(reads.mock.contexts.map(({ name }) => name)).toEqual(['edited.txt']);

  second.secrets.configure(['same.txt'], []);
  await cacheOf(second).fill();
  await cacheOf(second).settled();
  expect(await savedPaths(second)).toEqual(['edited.txt']);
  await forgetSavedText(second.id);
  expect(await savedPaths(second)).toEqual([]);
});

test('past its cap the cache keeps no more, and search reads the rest from disk and says so', async () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`${at}.txt`, `${at}`.repeat(500)]));
  const workspace = watched(tempFolder(files));
  const cache = Object.assign(cacheOf(workspace), { texts: new Texts(workspace, 5000) });
  await cache.fill();
  const skipped = nothingSkipped();
  expect(await searched(workspace, skipped)).toEqual(files);
  expect([cache.progress.state, skipped.slow, cache.texts.bytes <= 5000]).toEqual(['full', true, true]);
});
