import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { isUnfinished } from './unfinished';

const SCRIPTS = [
  "cat > a.txt <<'EOF'\nit's (\nEOF",
  'cat <<A; cat <<-B\na\nA\n\tb\n\tB',
  'echo "a\nb" \'c\nd\'',
  'echo $(ls\n) `ls\n`',
  'ls |\nsort &&\necho ok ||\necho no',
  'for x in a b\ndo\n  if true; then\n echo $x\nfi\ndone',
  'f() {\ncase $1 in\na) echo a;;\nesac\n}',
  'a=(1\n2)',
  "ls # it's",
  'sleep 1 &',
  'echo a\\\\',
  'echo if do <<< x',
  '# only a comment',
  'fi',
  'ls >',
];

test.each(SCRIPTS)('each start of %j is unfinished where bash says so', (script) => {
  const lines = script.split('\n');
  for (const text of lines.map((_, at) => lines.slice(0, at + 1).join('\n'))) {
    const { stderr } = spawnSync('bash', ['-n'], {
      input: `${text}\n`,
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C' },
    });
    expect([text, isUnfinished(text)]).toEqual([text, /end.of.file|EOF while/.test(stderr)]);
  }
});

test('a last backslash asks for another line', () => expect(isUnfinished('echo a \\')).toBe(true));
