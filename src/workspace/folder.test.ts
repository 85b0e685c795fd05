import { expect, onTestFinished, test, vi } from 'vitest';
import { utf8 } from '../core/bytes';
import { put } from '../testing/disk.js';
import { memoryBlobs, tempFolder } from '../testing/node-workspace.js';
import { SYSTEMS, systemFolder } from '../testing/systems.js';
import { mustExist } from '../tools/paths';
import { Layer } from './layer';
import { moveTree, removeTree } from './tree';
import { Watch } from './watch';

const layerOn = (system, files) => new Layer(systemFolder(tempFolder(files), system).reader);
const pathsIn = async (layer) => (await layer.changes(memoryBlobs())).map(({ path }) => path);

test('a name that is hidden only on Windows is refused there before review, with the reason', async () => {
  const windows = layerOn('Windows', { 'pytest.ini': '[pytest]', 'a.py': '' });
  await expect(windows.write('conf/new.cfg', utf8(''))).rejects.toThrow('rates such files as dangerous');
  await expect(mustExist('pytest.ini', windows)).rejects.toThrow('the browser hides the name "pytest.ini"');
  await expect(mustExist('b.py', windows)).rejects.toThrow('does not exist');
  expect(await mustExist('pytest.ini', layerOn('macOS', { 'pytest.ini': '[pytest]' }))).toBe('pytest.ini');
});

test.each(SYSTEMS)('on %s, a name is found in either Unicode form, and gets no twin', async (system) => {
  const layer = layerOn(system, { 'e\u0301/cafe\u0301.txt': 'one' });
  expect(await layer.read('\u00e9/caf\u00e9.txt')).toEqual(utf8('one'));
  await layer.write('\u00e9/caf\u00e9.txt', utf8('two'));
  await layer.write('\u00e9/new.txt', utf8('new'));
  expect(await pathsIn(layer)).toEqual(['e\u0301/cafe\u0301.txt', 'e\u0301/new.txt']);
});

test('twins that are both on the disk stay two files', async () => {
  const layer = layerOn('Linux', { 'e\u0301': 'NFD', '\u00e9': 'NFC', a: 'lower', A: 'upper' });
  await layer.remove('a');
  await layer.write('\u00e9', utf8('new'));
  expect([await layer.read('e\u0301'), await layer.read('A')]).toEqual([utf8('NFD'), utf8('upper')]);
  await expect(moveTree(layer, '\u00e9', 'e\u0301')).rejects.toThrow('already exists');
});

test('a folder is not moved into itself under another case', () =>
  expect(moveTree(layerOn('macOS', { 'src/a': '' }), 'src', 'Src/inner')).rejects.toThrow('into itself'));

test('a file that became a folder is one as soon as the watch says so', async () => {
  const dir = tempFolder({ tools: 'script' });
  const { reader } = systemFolder(dir, 'Linux');
  await reader.stat('tools');
  put(dir, { tools: null, 'tools/x.txt': 'x' });
  reader.forget(['tools']);
  expect(await reader.stat('tools')).toEqual({ kind: 'folder' });
});

test.each([
  ['deleted', 20_000, (files) => removeTree(files, 'big')],
  ['moved', 10_000, (files) => moveTree(files, 'big', 'other')],
])('a tree that is too large to be %s is refused before any file is opened', async (_, count, act) => {
  const files = {
    stat: async (path) => (path === 'big' ? { kind: 'folder' } : null),
    list: async () => Array.from({ length: count }, (_, at) => ({ name: `${at}`, kind: 'file' })),
  };
  await expect(act(files)).rejects.toMatchObject({ type: 'too_large' });
});

test.each([
  ['new folders that trickle in are a backlog, which is dropped', 'directory', 300, true],
  ['new files are no backlog', 'file', 300, false],
  ['new folders that are reported at once are no backlog', 'directory', 5, false],
  ['new folders that are far apart are no backlog', 'directory', 20_000, false],
])('%s', async (_, kind, pause, isDropped) => {
  const observers = [];
  class Observer {
    constructor(onChange) {
      observers.push(Object.assign(this, { onChange, observe: async () => {}, disconnect: vi.fn() }));
    }
  }
  vi.stubGlobal('FileSystemObserver', Observer).useFakeTimers();
  onTestFinished(() => vi.unstubAllGlobals().useRealTimers());
  const [watch, reported] = [new Watch(), []];
  watch.subscribe((paths) => reported.push(...paths));
  watch.start({});
  for (let at = 0; at < 6; at++) {
    observers[0].onChange([{ type: 'appeared', changedHandle: { kind }, relativePathComponents: [`p${at}`] }]);
    vi.advanceTimersByTime(pause);
  }
  vi.advanceTimersByTime(1000);
  expect(await watch.isLive()).toBe(true);
  expect([reported.includes(''), observers.length]).toEqual(isDropped ? [true, 2] : [false, 1]);
  expect(observers[0].disconnect).toHaveBeenCalledTimes(Number(isDropped));
});
