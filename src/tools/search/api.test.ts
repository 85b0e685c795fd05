import { expect, test } from 'vitest';
import '../../testing/inline-worker.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { searchApi } from './api';

test.each([
  ['src', ['lib/src/c.txt', 'src/a.txt', 'src/deep/b.txt']],
  ['./src', ['src/a.txt', 'src/deep/b.txt']],
  ['src/deep', ['src/deep/b.txt']],
  ['src/, !deep', ['lib/src/c.txt', 'src/a.txt']],
  ['[id], a.txt', ['[id]/d.txt', 'src/a.txt']],
])('the glob %s searches %j', async (globs, expected) => {
  const names = ['src/a.txt', 'src/deep/b.txt', 'lib/src/c.txt', '[id]/d.txt', 'srcs.txt'];
  const api = searchApi(nodeWorkspace(tempFolder(Object.fromEntries(names.map((name) => [name, 'x'])))));
  expect((await api.searchText({ pattern: 'x', globs })).files.map(({ path }) => path).sort()).toEqual(expected);
});

test.each([
  [{ pattern: 'a.b' }, '$1\\n', 'A.B a.b axb\n', '$1\\n $1\\n axb\n'],
  [{ pattern: 'cat', wholeWord: true, matchCase: true }, '', 'cat cats Cat', ' cats Cat'],
  [{ pattern: '^', regex: true }, '# ', 'a\r\nb\n', '# a\r\n# b\n'],
  [{ pattern: '$', regex: true }, ';', 'a\nb', 'a;\nb;'],
  [{ pattern: '(\\w+)=(\\w+)', regex: true }, '$2\\n$1', 'k=v\r\n', 'v\r\nk\r\n'],
  [{ pattern: 'prêt' }, 'brûlé', 'Le caf\xe9 est pr\xeat.\n', 'Le caf\xe9 est br\xfbl\xe9.\n'],
])('replacing %j with %j turns %j into %j, and leaves secrets alone', async (query, typed, before, after) => {
  const bytes = Buffer.from(before, 'latin1');
  const workspace = nodeWorkspace(tempFolder({ 'a.txt': bytes, '.env': bytes }));
  const { changes } = await searchApi(workspace).replacement(query, typed);
  expect(changes.map(({ path }) => path)).toEqual(['a.txt']);
  expect(Buffer.from(await workspace.blobs.get(changes[0].after.hash)).toString('latin1')).toBe(after);
});
