import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { borrowMirror } from '../../runtimes/native/mirroring';
import { put, snapshot } from '../../testing/disk.js';
import { canConfine, withRunner } from '../../testing/node-runner.js';
import { Draft } from '../../workspace/draft';

const commitAll = (cwd) =>
  execFileSync('sh', ['-c', 'git init -q; git add -A; git -c user.name=a -c user.email=a@b.c commit -qm x'], { cwd });

describe.skipIf(!canConfine)('a mirror', () => {
  test('shows the Draft, gives back what changed but for output, and forgets what was rejected', async () => {
    const files = { '.gitignore': 'out\n*.o\n', 'a.txt': 'disk', 'gone/b.txt': 'b', 'same.txt': 's', kind: 'file' };
    const { run, drafts, dir } = await withRunner(files);
    await drafts({ 'a.txt': 'draft', 'new/run': '#!/bin/sh\necho ran' });
    const ran = await run(`cat a.txt; new/run; echo more >> a.txt; rm -r gone kind; touch same.txt
      mkdir out objects empty kind node_modules; touch out/x objects/x.o kind/x node_modules/x; echo ü > 'ü b.txt'`);
    expect(ran.output).toBe('draftran\n');
    expect(ran.changes).toEqual({
      ...{ 'a.txt': 'draftmore\n', 'gone/b.txt': null, gone: null, empty: 'folder' },
      ...{ kind: 'folder', 'kind/x': '', 'ü b.txt': 'ü\n' },
    });
    const after = await run('cat a.txt kind; echo; ls -d * */*');
    expect(after.output.split(/\s+/).filter(Boolean)).toEqual(
      'draftfile a.txt gone gone/b.txt kind new new/run node_modules node_modules/x objects objects/x.o out out/x same.txt'.split(
        ' ',
      ),
    );
    expect(after.changes).toEqual({});
    expect(snapshot(dir)).toEqual(files);
  });

  test('equals the disk with the Draft over it, whatever came before', async () => {
    const { run, draft, rejects, dir } = await withRunner();
    const name = fc.constantFrom('a', 'b', 'a/x', 'a/y', 'b/x', 'a/x/z');
    const step = fc.tuple(
      fc.constantFrom('saved', 'kept', 'dropped', 'rejected'),
      name,
      fc.constantFrom('1', '2', null),
    );
    const listed = async (folder = '') => {
      const entries = (await draft.files.list(folder)).map(async ({ name, kind }) => {
        const path = folder ? `${folder}/${name}` : name;
        return kind === 'folder' ? listed(path) : [`./${path}:${Buffer.from(await draft.files.read(path))}`];
      });
      return (await Promise.all(entries)).flat();
    };
    const law = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
      for (const [what, path, text] of steps) {
        const script = `rm -rf ${path}; ${text ? `mkdir -p $(dirname ${path}) && printf ${text} > ${path}` : ''}`;
        if (what === 'saved' || what === 'rejected') rejects();
        if (what === 'saved') execFileSync('sh', ['-c', `(${script}) 2>/dev/null; true`], { cwd: dir });
        if (what === 'dropped') await run(script);
        if (what === 'kept') draft.update((await run(script)).changeSet);
      }
      const seen = await run('grep -r "" . ; true');
      expect(seen.output.split('\n').filter(Boolean).sort()).toEqual((await listed()).sort());
      expect(seen.changes).toEqual({});
    });
    await fc.assert(law, { numRuns: 12 });
  });

  test('never lets make take a changed or rejected file for up to date, nor rebuild without cause', async () => {
    const files = { '.gitignore': 'out\n', Makefile: 'out: in\n\t@echo built; cp in out\n', in: 'disk\n' };
    const { run, drafts, rejects, dir } = await withRunner(files);
    const make = async () => (await run('make -s; cat out')).output;
    const buildOnDisk = () => execFileSync('make', ['-sB'], { cwd: dir });
    fs.utimesSync(`${dir}/in`, 1000, 1000);
    buildOnDisk();
    expect(await make()).toBe('disk\n');
    await drafts({ in: 'mine\n' });
    expect(await make()).toBe('built\nmine\n');
    expect(await make()).toBe('mine\n');
    buildOnDisk();
    expect(await make()).toBe('built\nmine\n');
    rejects();
    expect(await make()).toBe('built\ndisk\n');
    await drafts({ in: 'okay\n' });
    expect(await make()).toBe('built\nokay\n');
    rejects();
    put(dir, { in: 'okay\n' });
    expect(await make()).toBe('okay\n');
  });

  test('forgets the packages of a rejected install, but not for a trial without it, nor after its approval', async () => {
    const files = { 'package-lock.json': '1', 'node_modules/a': '1\n' };
    const { run, draft, rejects, dir, workspace } = await withRunner(files);
    const install = `echo 2 | tee package-lock.json node_modules/a node_modules/b; mkdir -p lib/node_modules/c`;
    const installed = async (on) => (await run('cat node_modules/*; ls lib/node_modules 2>/dev/null', { on })).output;
    draft.update((await run(install)).changeSet);
    const trial = new Draft(workspace, 'trial');
    borrowMirror(trial, draft.id);
    await installed(trial);
    expect(await installed()).toBe('2\n2\nc\n');
    rejects();
    expect(await installed()).toMatch(/^1\n\[An install was rejected.* node_modules/);
    expect(await installed()).toBe('1\n');
    await run(install);
    put(dir, { 'package-lock.json': '2\n' });
    expect(await installed()).toBe('2\n2\nc\n');
  });

  test('tells the model once of output that only the mirror has', async () => {
    const { run } = await withRunner({ '.gitignore': 'dist\nold\n', 'old/a': '' });
    const build = `mkdir -p dist __pycache__; touch dist/$1; printf "Built in $PWD." >&2`;
    const output = async (file) => (await run(['sh', '-c', build, 'sh', file], { shown: ['stderr'] })).output;
    expect(await output('a')).toMatch(/^Built in \/project\.\n\[What it wrote in dist stays .*: native ls dist\]\n$/);
    expect(await output('b')).toBe('Built in /project.');
  });

  test('sees a save in place, and a folder that was swapped for its twin, right after a command', async () => {
    const { run, dir } = await withRunner({ 'a/b/c.txt': '1', 'twin/b/c.txt': '3' });
    const shown = async () => (await run('cat a/b/c.txt')).output;
    expect(await shown()).toBe('1');
    put(dir, { 'a/b/c.txt': '2' });
    expect(await shown()).toBe('2');
    fs.renameSync(`${dir}/a`, `${dir}/old`);
    fs.renameSync(`${dir}/twin`, `${dir}/a`);
    expect(await shown()).toBe('3');
    expect((await run('printf 4 > a/b/c.txt')).changes).toEqual({ 'a/b/c.txt': '4' });
  });

  test('keeps Python from running the compiled form of a version of the same size', async () => {
    const { run, drafts } = await withRunner();
    for (const value of '123') {
      await drafts({ 'shop.py': `print(${value})` });
      expect(await run(['python3', '-c', 'import shop'])).toMatchObject({ output: `${value}\n`, changes: {} });
    }
  });

  test('names what cannot come back: .git, links, modes, and a file that was saved meanwhile', async () => {
    const { run, begin, dir, home, runner } = await withRunner({ 'a.txt': 'a', 'b.sh': 'b' });
    commitAll(dir);
    expect(await run('git status --short; git log --format=%s')).toMatchObject({ output: 'x\n' });
    const ran = await run('git tag v1; ln -s a.txt link; chmod +x b.sh');
    expect(ran.output).toMatch(/writes to \.git were dropped.*\n.*Links.*: link\.\]\n.*mode.*: b\.sh/);
    expect(ran.changes).toEqual({});
    expect((await run('git tag; ls')).output).toBe('a.txt\nb.sh\n');

    const formatter = await begin(
      'echo ready; until [ -e /tmp/go ]; do sleep 0.02; done; echo formatted | tee a.txt > c.txt',
    );
    put(dir, { 'a.txt': 'saved' });
    const { mirrors } = await runner.ask(() => ({ type: 'listMirrors' })).result;
    put(`${home}/.cache/lathe/mirrors/${mirrors[0].id}/tmp`, { go: '' });
    const { output, changes } = await formatter.ended;
    expect(output).toMatch(/saved by another program.*a\.txt/);
    expect(changes).toEqual({ 'c.txt': 'formatted\n' });
  });

  test('neither reads nor writes through a link that leaves it', async () => {
    const { run, drafts, home } = await withRunner({ '.gitignore': 'out\n', 'src/a.txt': 'a', 'b.txt': 'b' });
    put(home, { 'private/a.txt': 'private' });
    const ran = await run(
      `rm -r src b.txt; ln -s ${home}/private src; ln -s ${home}/private out; ln -s ${home}/private/a.txt b.txt`,
    );
    expect(ran.changes).toEqual({ 'src/a.txt': null });
    await drafts({ 'src/a.txt': 'draft', 'out/a.txt': 'draft', 'b.txt': 'draft' });
    expect((await run('cat src/a.txt out/a.txt b.txt')).output).toBe('draftdraftdraft');
    expect(snapshot(`${home}/private`)).toEqual({ 'a.txt': 'private' });
  });

  test('lacks secret files until they are allowed, and a repository that holds one', async () => {
    const files = { '.env': 'HIDDEN', 'own.cfg': 'HIDDEN', 'node_modules/ca/roots.pem': 'roots', 'a.txt': '' };
    const { run, dir, workspace, draft } = await withRunner(files);
    workspace.secrets.configure(['own.cfg'], []);
    execFileSync(
      'sh',
      ['-c', 'git init -q; git remote add origin https://me:HIDDEN@example.com/r; git config http.extraHeader HIDDEN'],
      { cwd: dir },
    );
    const ran = await run('cat node_modules/ca/roots.pem; git remote -v; grep -r HIDDEN .; echo new > .env; false');
    expect(ran.output).toMatch(
      /^rootsorigin\thttps:\/\/example.com\/r .*in their place was dropped: \.env.*Hidden from it.*\.env, own\.cfg/s,
    );
    expect(ran.output).not.toContain('HIDDEN');
    expect(ran.changes).toEqual({});

    commitAll(dir);
    execFileSync('git', ['rm', '-q', '--cached', '.env', 'own.cfg', 'node_modules/ca/roots.pem'], { cwd: dir });
    expect((await run('git show HEAD:.env')).output).toMatch(/not a git repository.*Hidden from it.*\.git/s);

    await draft.secrets.unlock('.env', { allow: async () => true });
    expect((await run('cat .env')).output).toBe('HIDDEN');
    draft.secrets.forgetAnswers();
    expect((await run('cat .env')).output).not.toContain('HIDDEN');
  });

  test('is one for each Draft, lasts through a restart, and can be listed and removed', async () => {
    const served = await withRunner({ '.gitignore': 'out\n' });
    const { run, runner, workspace } = served;
    const list = async () => (await runner.ask(() => ({ type: 'listMirrors' })).result).mirrors;
    await run('echo built > out; mkdir -p node_modules/locked/x; chmod 500 node_modules/locked');
    expect((await run('cat out', { on: new Draft(workspace, 'other') })).exitCode).toBe(1);
    await served.kill();
    await served.start();
    expect((await run('cat out')).output).toBe('built\n');
    const mirrors = await list();
    expect(mirrors.map(({ draft }) => draft)).toEqual(['chat', 'other']);
    await runner.ask(() => ({ type: 'removeMirror', id: mirrors[0].id })).result;
    expect((await run('cat out')).exitCode).toBe(1);
    for (const id of ['c', 'd', 'e']) await run('true', { on: new Draft(workspace, id) });
    expect((await list()).map(({ draft }) => draft).sort()).toEqual(['c', 'chat', 'd', 'e']);
  });

  test('lists the files of the disk that a run may have read, by which a verdict is outdated', async () => {
    const files = { '.gitignore': '*.log\n', 'src/a.go': '', 'a.log': '', 'node_modules/x/i.js': '' };
    const { run, runner, dir } = await withRunner(files);
    commitAll(dir);
    await run('true');
    const { result } = runner.ask((folder) => ({ type: 'listSources', folder, draft: 'chat' }));
    expect(await result).toEqual(['.gitignore', 'src/a.go']);
  });

  test('is refused for a folder past its limit, naming the largest part', async () => {
    const { run } = await withRunner({ 'data/big': 'x'.repeat(5000), 'a.txt': 'a' }, { mostBytes: 4096 });
    await expect(run('true')).rejects.toThrow(/limit is 4 KB. Its largest part is data/);
  });

  test('says when the disk is full, and works again once there is room', async () => {
    const under = (cache) => [
      'bwrap',
      '--dev-bind',
      '/',
      '/',
      '--die-with-parent',
      '--size',
      '1000000',
      '--tmpfs',
      cache,
    ];
    const { run, dir, drafts, rejects } = await withRunner({ 'a.txt': 'a', big: 'x'.repeat(2e6) }, { under });
    await expect(run('true')).rejects.toThrow('disk that holds the mirrors is full');
    fs.rmSync(`${dir}/big`);
    await drafts({ 'a.txt': 'x'.repeat(2e6) });
    await expect(run('true')).rejects.toThrow('is full');
    rejects();
    expect(await run('ls; cat a.txt')).toMatchObject({ output: 'a.txt\na', changes: {} });
  });
});
