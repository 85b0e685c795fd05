import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { utf8 } from '../../core/bytes';
import { compose, invert } from '../../core/change';
import { changesOf, itemsOf } from '../../core/review/items';
import { operationsOn, perform, treesOf } from '../../testing/arbitrary-trees.js';
import { lines } from '../../testing/calls.js';
import { put, snapshot } from '../../testing/disk.js';
import { memoryBlobs, tempFolder } from '../../testing/node-workspace.js';
import { SYSTEMS, systemFolder } from '../../testing/systems.js';
import { Layer } from '../layer';
import { withChanges } from '../overlay';
import { moveTree, walk } from '../tree';
import { plan } from './plan';
import { recover, writeAll } from './writer';

/** A real folder, as Chrome shows it on `system`. `fault` is called before each of its small steps, and may throw. */
function bench(files, system = 'Linux') {
  const dir = tempFolder(files);
  const entries = new Map();
  const it = { dir, entries, fault: (_step) => {}, tree: () => snapshot(dir, { folders: true }) };
  const { reader, disk, held, unreadable } = systemFolder(dir, system, (path) => it.fault(path));
  const journal = {
    loadAll: async () => [...entries.values()],
    async save(id, entry) {
      it.fault('journal');
      entries.set(id, entry);
    },
    async forget(id) {
      it.fault('journal');
      entries.delete(id);
    },
  };
  const target = { reader, disk, blobs: memoryBlobs() };
  return Object.assign(it, target, {
    held,
    unreadable,
    recover: () => recover(target, journal),
    async draft(work, base = target.reader) {
      const layer = new Layer(base);
      await work(layer);
      return layer.changes(target.blobs);
    },
    async write(wanted) {
      const { changes, conflicts } = await plan(wanted, target.reader, target.blobs);
      if (conflicts.length) throw new Error(`conflict: ${conflicts}`);
      await writeAll({ id: 'write', changes, receipt: 'done' }, target, journal);
      return changes;
    },
  });
}

async function treeOf(reader) {
  const entries = (await walk(reader, '')).map(async ({ path, kind }) =>
    kind === 'file' ? [path, Buffer.from(await reader.read(path)).toString()] : [`${path}/`, ''],
  );
  return Object.fromEntries(await Promise.all(entries));
}

const NAMES = ['a', 'c.txt', 'd.py', 'e\u0301'];
const OTHER_SPELLINGS = ['A', 'C.txt', '\u00e9'];
const respelling = fc.constantFrom(['a', 'A'], ['A', 'a'], ['c.txt', 'C.txt'], ['a/a', 'a/A'], ['e\u0301', '\u00e9']);
const work = fc.oneof(
  operationsOn([...NAMES, ...OTHER_SPELLINGS, 'x.ini']),
  operationsOn(['a', 'A']),
  respelling.map((pair) => [['move', ...pair]]),
);

test.each(SYSTEMS)('on %s, a draft of several calls is written as it was seen, and undo restores the tree', (system) =>
  fc.assert(
    fc.asyncProperty(treesOf(NAMES), fc.array(work, { maxLength: 4 }), async (files, calls) => {
      const it = bench({ ...files, 'setup.cfg': 'hidden on Windows' }, system);
      const original = it.tree();
      let draft = [];
      for (const list of calls) {
        draft = compose(
          draft,
          await it.draft((layer) => perform(layer, list), withChanges(it.reader, draft, it.blobs)),
        );
      }
      const seen = await treeOf(withChanges(it.reader, draft, it.blobs));
      expect(it.tree()).toEqual(original);
      const written = await it.write(changesOf(itemsOf(draft), draft));
      expect(it.tree()).toEqual({ ...seen, 'setup.cfg': 'hidden on Windows' });
      await it.write(invert(written));
      expect(it.tree()).toEqual(original);
    }),
    { numRuns: Number(process.env.RUNS ?? 100) },
  ),
);

const BUSY = {
  'keep.txt': 'k\n',
  'edit.txt': 'e\n',
  'old/a.txt': 'a\n',
  'old/b.py': 'b\n',
  swap: 's\n',
  'dir/x': 'x\n',
  'readme.md': 'r\n',
  'lib/l.txt': 'l\n',
};
const BUSY_WORK = [
  ['write', 'edit.txt', '', 'E\n'],
  ['write', 'new/deep/n.txt', '', 'n\n'],
  ['move', 'old', 'moved'],
  ['write', 'moved/a.txt', '', 'A\n'],
  ['remove', 'swap'],
  ['write', 'swap/inner', '', 'i\n'],
  ['remove', 'dir'],
  ['write', 'dir', '', 'd\n'],
  ['move', 'readme.md', 'README.md'],
  ['move', 'lib', 'Lib'],
];

test.each(
  SYSTEMS.flatMap((system) => [
    [system, 'one step fails', (step, failing) => step === failing],
    [system, 'the browser dies at a step', (step, failing) => step >= failing],
  ]),
)('on %s, when %s, whichever it is, the folder ends with all of the change or none', async (system, _, fails) => {
  for (let failing = 0; ; failing++) {
    const it = bench(BUSY, system);
    const before = it.tree();
    const changes = await it.draft((layer) => perform(layer, BUSY_WORK));
    const after = await treeOf(withChanges(it.reader, changes, it.blobs));
    let step = 0;
    it.fault = () => {
      if (fails(step++, failing)) throw new Error('The disk is full');
    };
    const completed = await it.write(changes).then(Boolean, () => false);
    it.fault = () => {};
    const { receipts, left } = await it.recover();
    expect([it.tree(), receipts, left]).toEqual(completed ? [after, ['done'], []] : [before, [], []]);
    if (completed) return expect(failing).toBeGreaterThan(20);
  }
});

test('recovery keeps what the person saved to a half-written file', async () => {
  const it = bench({ 'a.txt': lines(9), 'z/last.txt': 'z\n' });
  const changes = await it.draft(async (layer) => {
    await layer.write('a.txt', utf8(lines(9).replace('line 1', 'model')));
    await layer.remove('z/last.txt');
  });
  let dead = false;
  it.fault = (path) => {
    dead ||= path === 'z/last.txt';
    if (dead) throw new Error('Killed');
  };
  await expect(it.write(changes)).rejects.toThrow('put back when the folder is open again');
  put(it.dir, { 'a.txt': it.tree()['a.txt'].replace('line 9', 'mine') });
  it.fault = () => {};
  await it.recover();
  expect(snapshot(it.dir)).toEqual({ 'a.txt': lines(9).replace('line 9', 'mine'), 'z/last.txt': 'z\n' });
});

test('a save by another program in the middle of a write is not overwritten', async () => {
  const it = bench({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const changes = await it.draft((layer) =>
    perform(layer, [
      ['write', 'a.txt', '', 'A\n'],
      ['remove', 'b.txt'],
    ]),
  );
  it.fault = (path) => path === 'a.txt' && put(it.dir, { 'b.txt': 'mine\n' });
  await expect(it.write(changes)).rejects.toMatchObject({ type: 'conflict', paths: ['b.txt'] });
  expect(it.tree()).toEqual({ 'a.txt': 'a\n', 'b.txt': 'mine\n' });
});

test.each([
  ['a folder to which a file was added stays', [['remove', 'd']], { 'd/mine': 'm' }, { 'd/': '', 'd/mine': 'm' }],
  ['a folder that went is made again', [['write', 'd/new', '', 'n']], { d: null }, { 'd/': '', 'd/new': 'n' }],
  [
    'a change that is already there is no conflict',
    [['write', 'd/x', '', 'y']],
    { 'd/x': 'y' },
    { 'd/': '', 'd/x': 'y' },
  ],
  ['a file that moves takes a later save along', [['move', 'd/x', 'y']], { 'd/x': 'mine' }, { 'd/': '', y: 'mine' }],
  ['a file that was changed is not deleted', [['remove', 'd/x']], { 'd/x': 'mine' }, 'conflict'],
  ['a file that was deleted is not brought back', [['write', 'd/x', '', 'y']], { 'd/x': null }, 'conflict'],
  ['a file in the place of a new folder is kept', [['write', 'e/new', '', 'n']], { e: 'mine' }, 'conflict'],
])('after others changed the disk, %s', async (_, work, meanwhile, outcome) => {
  const it = bench({ 'd/x': 'x' });
  const changes = await it.draft((layer) => perform(layer, work));
  put(it.dir, meanwhile);
  const before = it.tree();
  const result = await it.write(changes).then(it.tree, (error) => [error.message.split(':')[0], it.tree()]);
  expect(result).toEqual(outcome === 'conflict' ? [outcome, before] : outcome);
});

describe.each(['Windows', 'macOS'])('on %s', (system) => {
  test.each([
    ['a file', [['move', 'src/app.js', 'src/App.js']], { 'src/App.js': 'a' }],
    ['a folder', [['move', 'src', 'Src']], { 'Src/app.js': 'a' }],
  ])('a rename of %s that changes only case is written', async (_, operations, outcome) => {
    const it = bench({ 'src/app.js': 'a' }, system);
    await it.write(await it.draft((layer) => perform(layer, operations)));
    expect(snapshot(it.dir)).toEqual(outcome);
  });

  test('a file that is written in another case is the same file, in the draft too', async () => {
    const it = bench({ 'src/app.js': 'a' }, system);
    const changes = await it.draft((layer) => layer.write('SRC/App.js', utf8('b')));
    expect(changes.map(({ path }) => path)).toEqual(['src/app.js']);
    expect(await new Layer(withChanges(it.reader, changes, it.blobs)).read('src/APP.js')).toEqual(utf8('b'));
  });

  test('a folder that keeps a file is not given another case', async () => {
    const it = bench({ 'src/app.js': 'a' }, system);
    const changes = await it.draft((layer) => moveTree(layer, 'src', 'Src'));
    put(it.dir, { 'src/mine.js': 'm' });
    await expect(it.write(changes)).rejects.toThrow('conflict: Src');
    put(it.dir, { 'src/mine.js': null, 'src/aux.js': 'hidden' });
    await expect(it.write(changes)).rejects.toThrow('src holds files that the browser cannot see');
    expect(snapshot(it.dir)).toEqual({ 'src/app.js': 'a', 'src/aux.js': 'hidden' });
  });
});

describe('a file that another program holds', () => {
  const FILES = { 'edit.txt': 'e', 'gone.txt': 'g', 'from.txt': 'f' };
  const WORK = [
    ['write', 'edit.txt', '', 'E'],
    ['write', 'new.txt', '', 'n'],
    ['remove', 'gone.txt'],
    ['move', 'from.txt', 'to.txt'],
  ];

  async function drafted() {
    vi.useFakeTimers({ toFake: ['setTimeout'] }).setTimerTickMode('nextTimerAsync');
    onTestFinished(() => vi.useRealTimers());
    const it = bench(FILES, 'Windows');
    return [it, await it.draft((layer) => perform(layer, WORK))];
  }

  test('is written once it is let go', async () => {
    const [it, changes] = await drafted();
    for (const path of [...Object.keys(FILES), 'new.txt'])
      for (const locks of [it.held, it.unreadable]) locks.set(path, 3);
    await it.write(changes);
    expect(it.tree()).toEqual({ 'edit.txt': 'E', 'new.txt': 'n', 'to.txt': 'f' });
  });

  test.each([
    ['held', 'edit.txt'],
    ['held', 'gone.txt'],
    ['unreadable', 'edit.txt'],
  ])('is said to be in use when it stays %s (%s), and nothing is written', async (lock, path) => {
    const [it, changes] = await drafted();
    it[lock].set(path, Number.POSITIVE_INFINITY);
    await expect(it.write(changes)).rejects.toThrow(`${path} is in use by another program`);
    expect(it.tree()).toEqual(FILES);
  });

  test('keeps what that program saved while it was waited for', async () => {
    const [it, changes] = await drafted();
    it.held.set('edit.txt', 1);
    it.fault = () => it.held.get('edit.txt') === 0 && put(it.dir, { 'edit.txt': 'mine' });
    await expect(it.write(changes)).rejects.toMatchObject({ type: 'conflict' });
    expect(it.tree()).toEqual({ ...FILES, 'edit.txt': 'mine' });
  });
});
