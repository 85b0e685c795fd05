// Git in the real app: status on 20,000 files, and status and log on a pack of 200 MB, each beside real git.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setStage } from '../e2e/support/stage.js';
import { put } from '../src/testing/disk.js';
import { GIT_ENV, git, init } from '../src/testing/git.js';
import { tapExecutor, timeCall } from './support/executor.js';
import { interleaved, timed } from './support/measure.js';

const MB = 2 ** 20;

/** Makes a packed repository of `commits`, each a list of [path, content], and checks it out. */
function repository(dir, commits) {
  fs.mkdirSync(dir);
  init(dir);
  const data = (content) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
  const stream = commits.flatMap((files, at) => [
    `commit refs/heads/main\ncommitter Ada <ada@example.com> ${1_700_000_000 + at} +0000\n`,
    ...data(`Commit ${at}`),
    ...files.flatMap(([name, content]) => [`M 644 inline ${name}\n`, ...data(content)]),
  ]);
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  execFileSync('git', ['-c', 'core.compression=1', 'fast-import', '--quiet'], { cwd: dir, env: GIT_ENV, input });
  git(dir, 'reset', '-q', '--hard');
  // A file that is as young as the index would be read again by both sides.
  const later = Date.now() / 1000 + 2;
  fs.utimesSync(path.join(dir, '.git/index'), later, later);
  return dir;
}

/** Opens `dir`, and waits until the search cache has stopped using the disk. */
async function open(stage, dir) {
  const person = Object.assign(await stage.newPerson(), { dir });
  await tapExecutor(person.page);
  await person.open();
  await person.page.waitForFunction(() => window.executor);
  await timeCall(person.page, 'grep', { pattern: 'nowhere' });
  return person.page;
}

export default async function benchmark(report) {
  const stage = await setStage();

  /** `before` runs ahead of each of our calls, outside the timing. */
  async function compare(page, dir, { name, call, args, target, before, rounds = 11 }) {
    const first = await timeCall(page, ...call);
    assert.equal(first.text, git(dir, ...args).trimEnd());
    report({ name: `${name}, first call`, ours: first.ms });
    const ours = async () => {
      await before?.();
      const { text, ms } = await timeCall(page, ...call);
      assert.equal(text, git(dir, ...args).trimEnd());
      return ms;
    };
    const [warm, value] = await interleaved(rounds, ours, () => timed(() => git(dir, ...args)));
    report({ name: `${name}, warm`, ours: warm, baseline: { name: 'git', value }, target });
  }
  const status = { call: ['git_status', {}], args: ['status', '--short', '--branch'] };

  try {
    const nameOf = (at) => `part${at % 40}/unit${at % 2000}/file${at}.ts`;
    const files = Array.from({ length: 20_000 }, (_, at) => [nameOf(at), `export const n = ${at};\n`.repeat(40)]);
    const wide = repository(path.join(stage.scratch, 'wide'), [files]);
    put(wide, { [nameOf(0)]: 'edited\n', [nameOf(1)]: null, 'part3/new.ts': '' });
    const widePage = await open(stage, wide);
    let round = 1;
    const editAnother = async () => {
      const name = nameOf(++round * 97);
      await widePage.evaluate(() => {
        window.heard = new Promise((heard) => executor.sets.git.onDiskChange(Comlink.proxy(heard)));
        return executor.sets.git.cancel(); // Calls are answered in order, so the listener is now in place.
      });
      put(wide, { [name]: 'edited\n' });
      await widePage.evaluate(() => window.heard);
    };
    await compare(widePage, wide, { ...status, name: 'status on 20,000 files', target: 3, before: editAnother });

    const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
    const commits = Array.from({ length: 5000 }, (_, at) => [
      at % 25
        ? [`src/file${at % 300}.ts`, `export const n = ${at};\n`]
        : [`assets/${at % 200}.bin`, noise.update(Buffer.alloc(MB))],
    ]);
    const deep = repository(path.join(stage.scratch, 'deep'), commits);
    assert.ok(Number(/size-pack: (\d+)/.exec(git(deep, 'count-objects', '-v'))[1]) * 1024 >= 200 * MB);
    put(deep, { 'src/file1.ts': 'edited\n' });
    const deepPage = await open(stage, deep);
    const log = ['log', '--format=%h %as %an: %s', '--abbrev=7', '-20'];
    await compare(deepPage, deep, { ...status, name: 'status with a pack of 200 MB' });
    await compare(deepPage, deep, { name: 'log with a pack of 200 MB', call: ['git_log', {}], args: log });
    const ofFile = { call: ['git_log', { path: 'src/file1.ts' }], args: [...log, '--', 'src/file1.ts'] };
    await compare(deepPage, deep, { name: 'log of one file through 5,000 commits', ...ofFile, rounds: 3 });
  } finally {
    await stage.close();
  }
}
