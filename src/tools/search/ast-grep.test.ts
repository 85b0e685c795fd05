import { expect, test } from 'vitest';
import { outlineProject, projectMap } from '../../runtimes/syntax/project-map';
import { caller } from '../../testing/inline-worker.js';
import { nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { searchSet } from './set';

const open = (files) => caller(searchSet, nodeWorkspace(tempFolder(files)));

test.each([
  ['a.js', 'log($$$A)', '// log(0)\nlog(1, 2);'],
  ['a.js', 'total() { $$$ }', 'class A {\n  total() { return 1; }\n}'],
  ['a.ts', '$A as any', 'let a = "b as any";\nlet c = d as any;'],
  ['a.ts', 'function $F($$$P): number { $$$ }', 'function a() {}\nfunction b(c: C): number { return 1; }'],
  ['a.tsx', '<Button $$$P />', '// <Button />\nconst a = <Button b="c" />;'],
  ['a.py', 'def $F($$$P): $$$B', '# def a(): pass\ndef b(c): return c'],
  ['a.py', '$A == None', '"a == None"\nb == None'],
  ['a.go', 'fmt.Println($A)', 'package a\nfunc b() { fmt.Println("c") }'],
  ['a.go', 'if err != nil { $$$ }', 'package a\nfunc b() { if err != nil { return } }'],
  ['a.go', 'func $F() { $$$ }', 'package a\nfunc b() { c() }'],
  ['a.rs', '$A.unwrap()', '// a.unwrap()\nfn b() { c().unwrap(); }'],
  ['a.rs', 'println!($$$A)', '// println!()\nfn b() { println!("{}", c); }'],
  ['A.java', 'System.out.println($A)', 'class A {\n  void b() { System.out.println(1); }\n}'],
  ['A.java', 'void $F() { $$$ }', 'class A {\n  void b() { c(); }\n}'],
  ['a.c', 'free($A)', '/* free(a) */\nvoid b(int *new) { free(new); }'],
  ['a.c', 'int $F($$$P) { $$$B }', '/* a */\nint b(int c) { return c; }'],
  ['a.cpp', 'std::move($A)', '// std::move(a)\nvoid b() { c(std::move(d)); }'],
  ['a.cs', 'Console.WriteLine($A)', 'class A {\n  void B() { Console.WriteLine(1); }\n}'],
  ['a.rb', 'puts $A', '# puts 1\nputs 2'],
  ['a.php', 'strlen($A)', '<?php\necho strlen($b);'],
  ['a.sh', 'echo $A', '# echo a\necho b'],
  ['a.css', 'color: $A;', 'a {\n  color: red;\n}'],
])('in %s, %s matches the second line only', async (path, pattern, source) => {
  expect(await open({ [path]: source })('ast_grep', { pattern })).toBe(`${path}:2:${source.split('\n')[1]}`);
});

test.each([
  ['print("😀"); print(x)  # print(y)\r\nz\n', 'log($A)', 'log("😀"); log(x)  # print(y)\r\nz\n'],
  ['\ufeffprint(print("$&"))', 'log($A, $A)', '\ufefflog(log("$&", "$&"), log("$&", "$&"))'],
  ['if a:\r\n    print(b)\r\n', 'c = $A\nlog(c)', 'if a:\r\n    c = b\r\n    log(c)\r\n'],
])('a rewrite of %j keeps all else', async (source, rewrite, expected) => {
  const call = open({ 'a.py': source });
  await call('ast_grep', { pattern: 'print($A)', rewrite });
  expect(Buffer.from(await call.work.files.read('a.py'))).toEqual(Buffer.from(expected));
});

test('a captured block keeps its shape when the rewrite indents it further', async () => {
  const call = open({ 'a.py': 'if a:\n    one()\n    two()\n' });
  await call('ast_grep', { pattern: 'if a:\n    $$$B', rewrite: 'with lock:\n    if a:\n        $$$B' });
  expect(String(Buffer.from(await call.work.files.read('a.py')))).toBe(
    'with lock:\n    if a:\n        one()\n        two()\n',
  );
});

test('a rewrite keeps the encoding, and the commas between many nodes', async () => {
  const call = open({ 'a.js': Buffer.from('// Le thé est très bon\nf(a,  /* é */ b); f();', 'latin1') });
  await call('ast_grep', { pattern: 'f($$$ARGS)', rewrite: 'g($$$ARGS)', language: 'JS' });
  expect(Buffer.from(await call.work.files.read('a.js')).toString('latin1')).toBe(
    '// Le thé est très bon\ng(a,  /* é */ b); g();',
  );
});

test.each([
  [{ pattern: 'f($A)', language: 'cobol' }, /no grammar for cobol/],
  [{ pattern: 'f($A)', rewrite: 'g($B)' }, /uses \$B/],
  [{ pattern: 'f($A); g()' }, /not valid javascript/],
  [{ pattern: 'f($A' }, /not valid javascript/],
])('ast_grep refuses %j', async (input, message) => {
  await expect(open({ 'a.js': 'f(1); g()' })('ast_grep', input)).rejects.toThrow(message);
});

test('the project map leads with the most used definitions, and keeps to its budget', async () => {
  const users = Array.from({ length: 30 }, (_, at) => [`src/page${at}.ts`, `export const page${at} = formatPrice(1);`]);
  const workspace = nodeWorkspace(
    tempFolder({
      ...Object.fromEntries(users),
      'README.md': '',
      'src/util/money.ts': 'type Cents = number;\nexport function formatPrice() { const local = 1; }',
      'srv/a.go': 'package a\ntype Order struct{}\nfunc (o Order) Total() int { return 1 }',
      'srv/b.py': '@cached\ndef load_cart(): pass\nclass Cart: pass',
      'srv/c.c': 'static int *make_cart(void) { return 0; }',
      'srv/d.rs': 'struct Line;\nimpl Line { fn price() {} }',
    }),
  );
  await outlineProject(workspace);
  const whole = await projectMap(workspace, 5000);
  expect(whole).toContain('srv/\n a.go: Order, Total\n b.py: load_cart, Cart\n c.c: make_cart\n d.rs: Line, price');
  expect(await projectMap(workspace, 80)).toBe(
    'README.md\nsrc/util/\n money.ts: formatPrice, Cents\n(and 34 more files)',
  );
});
