import { expect, test } from 'vitest';
import { nodeWorkspace, tempFolder } from '../testing/node-workspace.js';
import { folderRules, topRules } from './rules';

const folderOf = (files) => nodeWorkspace(tempFolder(files));

test('imports are followed from the file that names them, each once, and never to a secret or out of the folder', async () => {
  const rules = await topRules(
    folderOf({
      'AGENTS.md': 'See @docs/style.md, @.env, @.git/HEAD and @../up.md. Mail a@no.md. `@no.md`\n```\n@no.md\n```\n',
      'docs/style.md': 'STYLE (@my\\ dates.md#top) @../AGENTS.md @../keys/a.pem @/no.md',
      'docs/my dates.md': 'DATES @style.md',
      'no.md': 'HIDDEN',
      '.env': 'HIDDEN',
      '.git/HEAD': 'HIDDEN',
      'keys/a.pem': 'HIDDEN',
    }),
    5000,
  );
  expect(rules.match(/See|STYLE|DATES|HIDDEN/g)).toEqual(['See', 'STYLE', 'DATES']);
});

test('a long import is cut, and leaves the short ones whole', async () => {
  const files = { 'CLAUDE.md': '@long.md @short.md', 'long.md': 'A rule.\n'.repeat(999), 'short.md': 'SHORT' };
  const rules = await topRules(folderOf(files), 500);
  expect(rules).toMatch(/Read long\.md from line \d+.*SHORT$/s);
  expect(rules.length).toBeLessThan(800);
});

test("subfolders' rules come outermost first, without the top folder's, a package's or a secret one", async () => {
  const names = ['.', 'a', 'a/b', 'a/other', 'node_modules/p', 'private'];
  const workspace = folderOf({
    ...Object.fromEntries(names.map((name) => [`${name}/AGENTS.md`, `In ${name}`])),
    'a/b/x': '',
  });
  workspace.secrets.configure(['private/'], []);
  const rules = await folderRules(workspace, ['a/b/x', 'a', 'node_modules/p/x', 'private/x', 'no/such:*?/x'], 500);
  expect(rules.map((text) => text.split('\n')[1])).toEqual(['In a', 'In a/b']);
});
