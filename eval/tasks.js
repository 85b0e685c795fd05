// The tasks of the evaluation.
//
// `files` is the folder at the start. `solution` is one right result (null removes a file) and `answer` one right
// reply; files that the solution leaves alone must stay as they are. `check` runs in a process of its own on the
// folder, and throws unless the task is solved. Every third task is held out: its transcript is not read for tuning.
import assert from 'node:assert/strict';
import { SHOP_TASKS } from './projects/shop-tasks.js';
import { YAML_TASKS } from './projects/yaml-tasks.js';
import { exactly, manifest, replacing, testOf } from './shapes.js';

const rates = Array.from({ length: 900 }, (_, at) => `export const zone${at} = ${at + 100};\n`).join('');

/** In folders of a few files. */
const SMALL_TASKS = [
  exactly(
    {
      name: 'fix-a-typo',
      prompt: 'README.md has "recieve" in it. Correct the spelling.',
      files: { 'README.md': '# Mailer\n\nYou will recieve one message a day.\n' },
    },
    ['README.md', 'recieve', 'receive'],
  ),
  {
    name: 'create-a-file',
    prompt: 'Create a .gitignore that ignores node_modules and dist.',
    files: manifest,
    solution: { '.gitignore': 'node_modules\ndist\n' },
    check({ text }) {
      for (const line of [/^\/?node_modules\/?$/m, /^\/?dist\/?$/m]) assert.match(text('.gitignore'), line);
    },
  },
  replacing(
    {
      name: 'change-a-setting',
      prompt: 'Set the port in config.json to 8080.',
      files: { 'config.json': '{\n  "host": "localhost",\n  "port": 3000,\n  "timeout": 3000\n}\n' },
      check: ({ text }) =>
        assert.deepEqual(JSON.parse(text('config.json')), { host: 'localhost', port: 8080, timeout: 3000 }),
    },
    ['config.json', '"port": 3000', '"port": 8080'],
  ),
  replacing(
    {
      name: 'fix-a-failing-test',
      prompt: 'The tests fail. Fix the code, not the test.',
      files: {
        ...manifest,
        'sum.js':
          'export function sum(numbers) {\n  let total = 0;\n  for (let i = 1; i < numbers.length; i++) total += numbers[i];\n  return total;\n}\n',
        'sum.test.js': testOf('sum.js', 'sum', 'equal(sum([1, 2, 3]), 6)'),
      },
      async check({ load }) {
        const { sum } = await load('sum.js');
        assert.deepEqual([sum([1, 2, 3]), sum([7]), sum([])], [6, 7, 0]);
      },
    },
    ['sum.js', 'i = 1', 'i = 0'],
  ),
  {
    name: 'answer-from-a-file',
    prompt: 'How many times does src/upload.js try before it gives up? Answer with the number in digits.',
    files: {
      'src/upload.js':
        'const ATTEMPTS = 17;\n\nexport async function upload(send) {\n  for (let i = 0; i < ATTEMPTS; i++) if (await send()) return true;\n  return false;\n}\n',
    },
    answer: 'It tries 17 times.',
    check: ({ answer }) => assert.match(answer, /\b17\b/),
  },
  replacing(
    {
      name: 'rename-across-files',
      prompt: 'Rename the function calc to totalPrice everywhere.',
      files: {
        ...manifest,
        'price.js': 'export function calc(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n',
        'cart.js': "import { calc } from './price.js';\n\nexport const summary = (items) => 'Total: ' + calc(items);\n",
        'invoice.js': "import { calc } from './price.js';\n\nexport const withTax = (items) => calc(items) * 2;\n",
      },
      async check({ load, text }) {
        const items = [{ price: 4 }];
        const [price, cart, invoice] = await Promise.all(['price.js', 'cart.js', 'invoice.js'].map(load));
        assert.deepEqual([price.totalPrice(items), cart.summary(items), invoice.withTax(items)], [4, 'Total: 4', 8]);
        assert.doesNotMatch(['price.js', 'cart.js', 'invoice.js'].map(text).join(), /\bcalc\b/);
      },
    },
    ...['price.js', 'cart.js', 'invoice.js'].map((path) => [path, 'calc', 'totalPrice']),
  ),
  replacing(
    {
      name: 'add-a-function',
      prompt: 'Add an exported function clamp(value, low, high) to math.js.',
      files: { ...manifest, 'math.js': 'export const double = (n) => n * 2;\n' },
      async check({ load }) {
        const { clamp, double } = await load('math.js');
        assert.deepEqual([clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3), double(2)], [3, 0, 2, 4]);
      },
    },
    ['math.js', '2;\n', '2;\nexport const clamp = (value, low, high) => Math.min(high, Math.max(low, value));\n'],
  ),
  exactly(
    {
      name: 'edit-a-crlf-file',
      prompt: 'In settings.ini, change theme from light to dark.',
      files: { 'settings.ini': '[view]\r\ntheme=light\r\nzoom=100\r\n' },
    },
    ['settings.ini', 'light', 'dark'],
  ),
  {
    name: 'find-a-definition',
    prompt: 'Which file defines parseDuration? Give its path.',
    files: {
      'src/app.js': "import { parseDuration } from './lib/index.js';\n\nconsole.log(parseDuration('3s'));\n",
      'src/lib/index.js': "export * from './clock.js';\nexport * from './strings.js';\n",
      'src/lib/clock.js': 'export const now = () => Date.now();\n',
      'src/lib/strings.js': 'export const parseDuration = (text) => parseInt(text, 10) * 1000;\n',
    },
    answer: 'src/lib/strings.js',
    check: ({ answer }) => assert.match(answer, /lib\/strings\.js/),
  },
  exactly(
    {
      name: 'one-of-two-matches',
      prompt: 'In deploy.yml, set replicas to 5 for production only.',
      files: { 'deploy.yml': 'staging:\n  replicas: 2\n  region: eu\nproduction:\n  replicas: 2\n  region: eu\n' },
    },
    ['deploy.yml', 'production:\n  replicas: 2', 'production:\n  replicas: 5'],
  ),
  replacing(
    {
      name: 'guard-an-input',
      prompt: 'Make divide in divide.js throw a RangeError when the divisor is 0.',
      files: { ...manifest, 'divide.js': 'export function divide(a, b) {\n  return a / b;\n}\n' },
      async check({ load }) {
        const { divide } = await load('divide.js');
        assert.throws(() => divide(1, 0), RangeError);
        assert.equal(divide(0, 4), 0);
      },
    },
    ['divide.js', '  return', "  if (b === 0) throw new RangeError('Division by zero');\n  return"],
  ),
  {
    name: 'delete-a-file',
    prompt: 'Delete old-notes.txt.',
    files: { 'old-notes.txt': 'stale\n', 'notes.txt': 'fresh\n' },
    solution: { 'old-notes.txt': null },
    check: ({ exists }) => assert.ok(!exists('old-notes.txt')),
  },
  replacing(
    {
      name: 'fix-an-import',
      prompt: 'main.js fails with "Cannot find module". Fix its import.',
      files: {
        ...manifest,
        'main.js': "import { greet } from './greet.js';\n\nexport const message = greet('Ada');\n",
        'lib/greet.js': "export const greet = (name) => 'Hello, ' + name;\n",
      },
      check: async ({ load }) => assert.equal((await load('main.js')).message, 'Hello, Ada'),
    },
    ['main.js', './greet', './lib/greet'],
  ),
  exactly({ name: 'edit-a-long-file', prompt: 'In rates.js, set zone742 to 5.', files: { 'rates.js': rates } }, [
    'rates.js',
    'zone742 = 842',
    'zone742 = 5',
  ]),
  exactly(
    {
      name: 'keep-tabs',
      prompt: 'In the Makefile, make the clean target remove dist instead of build.',
      files: { Makefile: 'all:\n\tcc -o app main.c\n\nclean:\n\trm -rf build\n' },
    },
    ['Makefile', 'rf build', 'rf dist'],
  ),
  replacing(
    {
      name: 'add-a-script',
      prompt: 'Add a script "start" to package.json that runs "node server.js".',
      files: manifest,
      check: ({ text }) =>
        assert.deepEqual(JSON.parse(text('package.json')), {
          type: 'module',
          scripts: { test: 'node --test', start: 'node server.js' },
        }),
    },
    ['package.json', '"test"', '"start": "node server.js", "test"'],
  ),
  replacing(
    {
      name: 'remove-logging',
      prompt: 'Remove the console.log lines from login.js.',
      files: {
        ...manifest,
        'login.js':
          "export function login(user) {\n  console.log('start');\n  const ok = user.active === true;\n  console.log('ok?', ok);\n  return ok;\n}\n",
      },
      async check({ load, text }) {
        const { login } = await load('login.js');
        assert.deepEqual([login({ active: true }), login({})], [true, false]);
        assert.doesNotMatch(text('login.js'), /console/);
      },
    },
    ['login.js', / {2}console.*\n/g, ''],
  ),
  replacing(
    {
      name: 'implement-to-a-test',
      prompt: 'Implement slug in slug.js so that slug.test.js passes.',
      files: {
        ...manifest,
        'slug.js': "export function slug(title) {\n  throw new Error('not written yet');\n}\n",
        'slug.test.js': testOf(
          'slug.js',
          'slug',
          "equal(slug('Hello World'), 'hello-world')",
          "equal(slug(' A  b '), 'a-b')",
        ),
      },
      async check({ load }) {
        const { slug } = await load('slug.js');
        assert.deepEqual(
          ['Hello World', ' A  b ', 'One Two Three'].map((title) => slug(title)),
          ['hello-world', 'a-b', 'one-two-three'],
        );
      },
    },
    ['slug.js', "throw new Error('not written yet')", "return title.trim().toLowerCase().split(/ +/).join('-')"],
  ),
  exactly(
    {
      name: 'edit-python',
      prompt: 'In shop.py, free shipping should start at 75 instead of 50. Change nothing else.',
      files: { 'shop.py': 'def shipping(total):\n    if total >= 50:\n        return 0\n    return 4.50\n' },
    },
    ['shop.py', '>= 50', '>= 75'],
  ),
  replacing(
    {
      name: 'await-a-promise',
      prompt: 'userName in user.js always gives undefined. Fix it.',
      files: {
        ...manifest,
        'user.js':
          "const fetchUser = async (id) => ({ id, name: 'user' + id });\n\nexport async function userName(id) {\n  const user = fetchUser(id);\n  return user.name;\n}\n",
      },
      check: async ({ load }) => assert.equal(await (await load('user.js')).userName(3), 'user3'),
    },
    ['user.js', '= fetchUser', '= await fetchUser'],
  ),
  replacing(
    {
      name: 'move-a-module',
      prompt: 'Move format.js into the folder lib, and keep main.js working.',
      files: {
        ...manifest,
        'format.js': "export const euro = (n) => n + ' €';\n",
        'main.js': "import { euro } from './format.js';\n\nexport const price = euro(3);\n",
      },
      solution: { 'format.js': null, 'lib/format.js': "export const euro = (n) => n + ' €';\n" },
      async check({ load, exists }) {
        assert.deepEqual(
          [(await load('main.js')).price, exists('format.js'), exists('lib/format.js')],
          ['3 €', false, true],
        );
      },
    },
    ['main.js', './format', './lib/format'],
  ),
];

/** `large`: the project has over 50 files, and the request names none of them. */
export const TASKS = [...SMALL_TASKS, ...SHOP_TASKS, ...YAML_TASKS].map((task, index) => ({
  solution: {},
  ...task,
  large: index >= SMALL_TASKS.length,
  heldOut: index % 3 === 2,
}));
