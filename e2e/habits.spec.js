// What real models send and do, in the whole app.
import { expect, test } from './support/app.js';

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

test("Codex's shell calls run in their folder, and apply a patch whole or not at all", async ({ person }) => {
  await person.open({ 'a.txt': 'top\n', 'site/a.txt': 'one\r\ntwo\r\n' });
  const good = patch('*** Update File: a.txt', '-two', '+2');
  const bad = patch('*** Add File: b.txt', '+b', '*** Update File: a.txt', '-absent', '+x');
  const results = await person.turn([
    ['shell', { command: ['bash', '-lc', `apply_patch <<'EOF'\n${good}\nEOF`], workdir: 'site' }],
    ['shell', { command: ['apply_patch', bad] }],
    ['shell', { command: 'true; rm a.txt', workdir: 'absent' }],
    ['shell', { command: 'pwd', login: true }],
  ]);
  await person.findsOnDisk({ 'a.txt': 'top\n', 'site/a.txt': 'one\r\n2\r\n' });
  expect(results).toEqual(
    [/M a\.txt/, /No part of the patch/, /No such file/, /^\/project\n.*Ignored.*login/s].map((words) =>
      expect.stringMatching(words),
    ),
  );
});
