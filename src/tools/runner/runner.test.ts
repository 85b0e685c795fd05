import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import '../../testing/node-shell.js';
import { NEW_SHELL } from '../../runtimes/shell/machine';
import { runShell } from '../../runtimes/shell/run';
import { canConfine, withRunner } from '../../testing/node-runner.js';
import { beginWork } from '../../workspace/workspace';
import { installOffer } from './lockfiles';

async function line({ workspace, draft }, command) {
  const work = beginWork(workspace, { draft });
  let output = '';
  const print = (bytes) => (output += Buffer.from(bytes));
  await runShell(work, command, NEW_SHELL, { signal: new AbortController().signal, stdout: print, stderr: print });
  return { output, changed: (await work.finish()).changes.map(({ path }) => path) };
}

describe.skipIf(!canConfine)("the tab's shell with the runner", () => {
  test("hands every program that is not its own to the machine, in step with the line's writes", async () => {
    const served = await withRunner({
      '.gitignore': 'out\n',
      '.env': 'HIDDEN',
      '.venv/pyvenv.cfg': '',
      '.venv/bin/tool': '#!/bin/sh\necho of the project',
      'unmarked.sh': '#!/bin/sh\necho "ran $1"',
    });
    fs.chmodSync(`${served.dir}/.venv/bin/tool`, 0o755);
    const cases = [
      ['node -p process.version', `${process.version}\n`],
      ['echo 6 > n; node -p "fs.readFileSync(\'n\') * 7" | sed s/2/3/; rm n', '43\n'],
      ["echo a b | xargs node -p 'process.argv.slice(1).join()'", 'a,b\n'],
      ['mkdir sub; cd sub; A=1 node -p "process.env.A + \' \' + process.cwd()"; rmdir ../sub', '1 /project/sub\n'],
      ['node -p "process.cwd()" | cat', `${served.dir}\n`],
      ["node -e \"fs.writeFileSync('/tmp/t', 'shared')\"; cat /tmp/t", 'shared'],
      ["node -e \"fs.writeFileSync('out', 'built')\"; test -e out || native cat out", 'built'],
      ['source .venv/bin/activate && tool && which tool', 'of the project\n/project/.venv/bin/tool\n'],
      ['./unmarked.sh x', 'ran x\n'],
      ['command -v make && ! command -v no-such-program', '/usr/bin/make\n'],
      ['no-such-program; echo $?', 'no-such-program: command not found\n127\n'],
      ['timeout 0.2 node -e "setInterval(() => {}, 99)" 2>/dev/null; echo $?', '124\n'],
      ['git --version', 'git version 2 (Lathe)\n'],
    ];
    for (const [command, output] of cases)
      expect(await line(served, command), command).toEqual({ output, changed: [] });
    expect((await line(served, 'cat .env; native cat .env')).output).not.toContain('HIDDEN');
    expect(served.asked).toMatchObject([{ rule: 'secret:.env' }]);
    expect(await line(served, "node -e \"fs.writeFileSync('made', 'new')\"; cat made")).toEqual({
      output: 'new',
      changed: ['made'],
    });
  });

  test('ends the whole line when a program was not allowed', async () => {
    const served = await withRunner({}, { bubblewrap: 'restricted' });
    await expect(line(served, 'make; make')).rejects.toMatchObject({ type: 'user_rejected' });
    expect(served.asked).toHaveLength(1);
  });
});

test('the install that is offered fits each lockfile that was written, and its folder', () => {
  const written = (path) => ({ path, before: null, after: { hash: '', size: 1 } });
  const changes = [written('go.sum'), written('a b/pnpm-lock.yaml'), { path: 'uv.lock', after: null }];
  expect(installOffer(changes).command).toBe("go mod download && (cd './a b' && pnpm install --frozen-lockfile)");
  expect(installOffer([written('package.json')])).toBeUndefined();
});
