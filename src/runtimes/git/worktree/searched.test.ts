import 'fake-indexeddb/auto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { put } from '../../../testing/disk.js';
import { git, init } from '../../../testing/git.js';
import { latheGit } from '../../../testing/node-git.js';
import { tempFolder } from '../../../testing/node-workspace.js';
import { cacheOf } from '../../../workspace/cache/cache';

test('the first status of a large folder asks the disk little, and misses no change made while it runs', async () => {
  const files = Array.from({ length: 2100 }, (_, at) => [`part${at % 10}/${at}.txt`, 'same\n']);
  const dir = init(tempFolder(), Object.fromEntries(files));
  const later = Date.now() / 1000 + 10;
  fs.utimesSync(`${dir}/.git/index`, later, later);
  put(dir, { 'part1/1.txt': 'edited\n', 'part2/2.txt': null });

  async function firstStatus(meanwhile = {}) {
    const { workspace, draft } = latheGit(dir);
    const [cache, stat] = [cacheOf(workspace), workspace.disk.stat.bind(workspace.disk)];
    workspace.watch.isLive = async () => true;
    await cache.fill();
    const { catchUp } = cache;
    cache.catchUp = async () => {
      await catchUp.call(cache);
      put(dir, meanwhile);
      workspace.watch.report(Object.keys(meanwhile));
    };
    let asked = 0;
    workspace.disk.stat = (path) => ++asked && stat(path);
    expect((await draft('status', '-s')).out).toBe(git(dir, 'status', '-s'));
    cache.catchUp = catchUp;
    return asked;
  }
  expect(await firstStatus()).toBeLessThan(20);
  await firstStatus({ 'part3/3.txt': 'edited\n', 'part4/new.txt': '' });
});
