import { expect, test } from 'vitest';
import '../../testing/node-python.js';
import { besideBash, openTerminal } from '../../testing/node-shell.js';
import { invocationOf } from '../shell/run';
import { python } from './program';

const FILES = `
import csv, os, pathlib, shutil, sqlite3, tempfile
print(sorted(os.listdir('.')), os.path.getsize('data/latin.txt'), [row for row in csv.reader(open('data/rows.csv'))])
shutil.copytree('data', 'copy')
os.rename('copy', 'moved')
with open('moved/latin.txt', 'r+b') as file:
    file.seek(2); file.write(b'\\xff'); file.truncate(4)
with open('moved/rows.csv', 'a', newline='') as file:
    file.write('é\\r\\n')
with tempfile.NamedTemporaryFile('w', dir='.', delete=False) as file:
    file.write('swapped')
os.replace(file.name, 'data/rows.csv')
shutil.rmtree('old')
pathlib.Path('a/b').mkdir(parents=True)
for attempt in [lambda: open('nope'), lambda: os.rmdir('data'), lambda: os.mkdir('data'), lambda: open('data'), lambda: open('x/y', 'w')]:
    try: attempt()
    except OSError as error: print(type(error).__name__)
with sqlite3.connect('/tmp/%d.db' % id(file)) as db:
    print(db.execute('create table t as select 7').execute('select * from t').fetchall())
os.remove('/tmp/%d.db' % id(file))
left_open = open('open.txt', 'w')
left_open.write('flushed at exit')
`;

const PROCESS = `
import asyncio, atexit, hashlib, os, sys, datetime, zoneinfo
import decimal
atexit.register(print, 'bye')
async def later(n):
    await asyncio.sleep(n / 100)
    return await asyncio.to_thread(str, n)
async def main(): return await asyncio.gather(later(2), later(1))
print(asyncio.run(main()), sys.argv, __name__, os.environ['A'], decimal.WHOSE, sys.stdin.buffer.read())
print(hashlib.pbkdf2_hmac('sha1', b'a', b'b', 3, 30).hex(), datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo('Europe/Paris')))
sys.stdout.flush(); sys.stdout.buffer.write(b'\\xff\\n')
sys.exit(3)
`;

const CHILDREN = `
import os, subprocess as sp, sys
print(sorted(os.listdir('data')), open('data/rows.csv').read())
print(sp.run([sys.executable, '-c', 'print(input()[::-1]); exit(2)'], input='é1', capture_output=True, text=True).stdout, flush=True)
print(sp.check_output('echo a; echo b >&2; cat latin.txt', shell=True, cwd='data', stderr=sp.STDOUT), flush=True)
print(os.system('echo new > data/rows.csv; mv data/latin.txt data/b; rm -r old; echo inherited; exit 1'))
print(sorted(os.listdir('data')), open('data/rows.csv').read(), os.path.exists('old'))
with open('log', 'w') as log:
    sp.run(['echo', 'a b; c'], stdout=log, check=True)
print(bool(__import__('shutil').which('cat')), __import__('shutil').which('nope'))
try: sp.run(['sleep', '60'], timeout=0.01)
except sp.TimeoutExpired as error: print(error.cmd)
for failing in ['nope'], ['false']:
    try: sp.run(failing, check=True)
    except Exception as error: print(type(error).__name__)
`;

const tree = {
  'children.py': CHILDREN,
  'data/latin.txt': Buffer.from('caf\xe9 noir\n', 'latin1'),
  'data/rows.csv': 'a,b\r\n1,2\r\n',
  'old/inner/x.txt': 'x',
  'files.py': FILES,
  'tool/main.py': PROCESS,
  'tool/decimal.py': 'WHOSE = "the project\'s"\n',
  'pkg/__init__.py': '',
  'pkg/__main__.py': 'import sys\nprint(__package__, sys.argv[1:])\nraise ValueError("bad")\n',
  'test_it.py': 'import unittest\nclass T(unittest.TestCase):\n    def test_no(self): self.assertEqual(1, 2)\n',
};

test.each([
  'python3 files.py',
  'python3 children.py',
  'cat data/latin.txt | A=1 python3 -u tool/main.py -x "a b"',
  'python3 -um pkg -c 2>&1 | grep -E "^(pkg|Value)|line 3,"',
  'python3 -m unittest 2>&1 | grep -E "^(FAIL|Assert)"; python3 nope.py',
  "python3 - x <<'END' > out.txt\nimport sys\nif True:\n    print('é', sys.argv)\nEND",
])('Python agrees with the real one on %j', async (command) => {
  const { here, real, stderr } = await besideBash(tree, command);
  expect(here, stderr).toEqual(real);
});

test('pytest sees each new version of the files, and leaves no cache', async () => {
  const files = {
    'calc.py': 'def add(a, b):\n    return a - b\n',
    'test_calc.py':
      'import calc\ndef test_add(tmp_path, capsys):\n    assert not hasattr(calc, "used")\n    calc.used = open(".coverage", "w")\n    assert calc.add(1, 2) == 3\n',
  };
  const terminal = openTerminal(files);
  expect(await terminal.run('pytest -q')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/assert -1 == 3.*1 failed/s),
  });
  const fixed = await terminal.run("sed -i 's/ - / + /' calc.py && uv run --frozen python -m pytest -q");
  expect(fixed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('1 passed in') });
  // The same size, and perhaps the same time, as the version that has been compiled.
  expect((await terminal.run("sed -i 's/== 3/== 4/' test_calc.py && pytest -q")).stdout).toMatch(/assert 3 == 4/);
  expect(Object.keys(await terminal.tree()).sort()).toEqual(Object.keys(files));
});

test('a .venv gives its packages, its scripts and its editable installs, and compiled code fails by name', async () => {
  const packages = '.venv/lib/python3.11/site-packages';
  const { run } = openTerminal({
    '.venv/bin/activate': 'VIRTUAL_ENV="/home/ann/my shop/.venv"\n',
    '.venv/bin/greet':
      '#!/home/ann/shop/.venv/bin/python\nimport shop, packaging\nprint(shop.NAME, packaging.WHOSE)\nimport fast\n',
    [`${packages}/packaging/__init__.py`]: 'WHOSE = "venv"\n',
    [`${packages}/fast.cpython-311-darwin.so`]: '',
    [`${packages}/shop.pth`]: '/home/ann/my shop/lib\n',
    'lib/shop.py': 'NAME = "shop"\n',
  });
  expect(await run('greet')).toMatchObject({
    stdout: 'shop venv\n',
    stderr: expect.stringMatching(/fast is compiled code/),
  });
});

test('secrets, .git, the rest of the machine and what a tab lacks are refused with their reasons', async () => {
  const attempts = [
    "open('.env').read()",
    "open('.git/config', 'w')",
    "open('/out', 'w')",
    "socket.socket().bind(('', 0))",
    'threading.Thread().start()',
    'bytearray(2**30)',
  ];
  const script = `import socket, threading\nfor code in ${JSON.stringify(attempts)}:\n    try: eval(code)\n    except Exception as error: print(type(error).__name__, str(error)[:60])`;
  const terminal = openTerminal({ '.env': 'KEY=made-up', '.git/HEAD': '', 'try.py': script });
  const { stdout, stderr } = await terminal.run('python try.py');
  expect(stdout).toMatch(/^(PermissionError.*\n){3}OSError.*no network.*\nRuntimeError.*no threads.*\nMemoryError/);
  expect(stderr).toMatch(/\.env is a secret file.*\n.*inside \.git/);
});

test('a driver runs the program, and output arrives before its blocking call', async () => {
  const seen = [];
  const print = (bytes) => seen.push(String(Buffer.from(bytes)));
  const start = {
    argv: ['python', '-c', 'print("ran")'],
    stdout: print,
    stderr: print,
    signal: new AbortController().signal,
  };
  const source = 'def drive(run, call):\n    run()\n    print(call("ping"))';
  const answer = async (message) => `${message} after ${seen.length}`;
  expect(await python(invocationOf(openTerminal().work, start), { source, answer })).toBe(0);
  expect(seen).toEqual(['ran\n', 'ping after 1\n']);
});
