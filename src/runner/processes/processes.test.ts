import { describe, expect, test } from 'vitest';
import { listen } from '../../../bin/server.js';
import { canConfine, sleepers, withRunner } from '../../testing/node-runner.js';

const PATIENCE = { timeout: 30_000 };

describe.skipIf(!canConfine).each([undefined, 'restricted'])('with bubblewrap %s', (bubblewrap) => {
  const options = { bubblewrap, allow: true };

  test('bytes, exit codes and the standard streams are as in a terminal', async () => {
    const { run } = await withRunner({ 'sub/a.txt': '' }, options);
    const stdin = new Uint8Array([0xff, 0, 10]);
    expect(await run('od -An -tx1 /dev/stdin > /dev/stderr; exit 7', { stdin })).toMatchObject({
      output: ' ff 00 0a\n',
      exitCode: 7,
    });
    expect((await run('ls; echo $A', { cwd: '/project/sub', env: { A: 'a b' } })).output).toBe('a.txt\na b\n');
    expect(await run(['no-such-program'])).toMatchObject({
      output: 'no-such-program: command not found\n',
      exitCode: 127,
    });
    expect((await run('kill -TERM $$')).exitCode).toBe(143);
    expect((await run('seq 300000')).output.endsWith('\n299999\n300000\n')).toBe(true);
  });

  test.each(['a stop', "the runner's death", 'its own end'])('%s ends every process', async (how) => {
    const served = await withRunner({ 'a.txt': 'disk' }, options);
    const { sleep, count } = sleepers();
    if (how === 'its own end') expect((await served.run(`${sleep} & echo started`)).output).toBe('started\n');
    else {
      const script = `echo changed | tee a.txt > new.txt; trap '' TERM HUP; setsid ${sleep} & (${sleep} &); echo ready; ${sleep}`;
      const { stop, ended } = await served.begin(script);
      await expect.poll(count, PATIENCE).toBe(3);
      await (how === 'a stop' ? stop() : served.kill());
      expect((await ended).message).toMatch(/stopped/);
    }
    await expect.poll(count, PATIENCE).toBe(0);
    if (how === "the runner's death") await served.start();
    expect(await served.run('ls; cat a.txt')).toMatchObject({ output: 'a.txt\ndisk', changes: {} });
  });

  test('a server in the background follows the Draft, and the browser and other commands reach it', async () => {
    const { run, begin, drafts, runner } = await withRunner({ 'page.txt': 'disk' }, options);
    const { port, close } = await listen(() => {});
    close();
    const serve = `http.createServer((_, r) => r.end(fs.readFileSync('page.txt')))
      .listen(${port}, 'localhost', () => console.log('http://localhost:${port} is ready'))`;
    const { stop } = await begin(['node', '-e', serve], { isJob: true });
    await expect.poll(() => runner.status.ports, PATIENCE).toMatchObject([{ port, chatId: 'chat' }]);
    const page = async () => (await fetch(`http://localhost:${port}/`)).text();
    expect(await page()).toBe('disk');
    await drafts({ 'page.txt': 'draft' });
    await expect.poll(page, PATIENCE).toBe('draft');
    const client = `fetch('http://localhost:${port}').then((r) => r.text()).then(console.log)`;
    expect((await run(['node', '-e', client])).output).toBe('draft\n');
    stop();
    await expect.poll(() => page().catch(() => 'closed'), PATIENCE).toBe('closed');
    expect(runner.status.ports).toEqual([]);
  });
});
