import { expect, test } from 'vitest';
import { prepare } from '../executor/prepare';
import { builtInSets } from '../testing/node-sets.js';

const prepared = (name, given) => prepare(builtInSets().registry, name, given);

test.each([
  [
    'run_shell_command',
    { command: 'rm -r out', directory: 'my site/' },
    { command: "(cd '/project/my site' && rm -r out)" },
  ],
  [
    'shell',
    { command: 'a; b', workdir: '.', env: { CI: 1 } },
    { command: '(cd /project && export CI=1 || exit\na; b\n)' },
  ],
  ['bash', { command: 'ls', cwd: '' }, { command: 'ls' }],
  ['bash', { command: 'ls', timeout: 5000 }, { timeout: 5 }],
  ['bash', { command: 'ls', timeout: '120000' }, { timeout: 120 }],
  ['bash', { command: 'ls', timeout: 1800 }, { timeout: 1800 }],
  ['bash', { command: 'ls', timeout: 7200 }, { timeout: 7200 }],
  ['bash', { command: 'ls', timeout_ms: 1_000_000 }, { timeout: 1000 }],
  [
    'grep',
    { pattern: 'a', case_sensitive: false, include: '*.ts', exclude: ['dist'] },
    { ignore_case: true, glob: '*.ts,!dist' },
  ],
  ['list_files', { cwd: 'src' }, { path: 'src' }],
])('%s %j is understood as %j', (name, given, input) => {
  expect(prepared(name, given).call).toMatchObject({ input, ignored: undefined });
});

test.each([
  ['bash', { command: 'rm -r out', cwd: '../other' }, /outside the folder/],
  ['git_commit', { message: 'Fix', amend: true }, /--amend/],
  ['git_commit', { message: 'Fix\n</parameter>' }, /<\/parameter>/],
])('%s %j is refused', (name, given, message) => {
  expect(prepared(name, given).failure.message).toMatch(message);
});
