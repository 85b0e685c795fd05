import { expect, test } from 'vitest';
import '../../testing/inline-worker.js';
import { SHOP } from '../../../eval/projects/shop.js';
import { compose } from '../../core/change';
import { excerptsIn } from '../../core/direct/excerpt';
import { Calls } from '../../executor/calls';
import { prepare } from '../../executor/prepare';
import { newDraft, nodeWorkspace, tempFolder } from '../../testing/node-workspace.js';
import { filesSet } from '../files/set';
import { Registry } from '../registry';
import { directSet } from './set';

/** Gives a function that runs a call, adds its changes to the Draft, and returns its text. */
function open(files) {
  const workspace = nodeWorkspace(tempFolder(files));
  const registry = new Registry();
  const set = directSet({ workspace });
  for (const tool of [...filesSet().tools, ...set.tools]) registry.register(tool, 'files');
  const draft = newDraft(workspace);
  const calls = new Calls({ workspace, registry }, [], draft, { allow: async () => false });
  async function call(name, input = {}) {
    const outcome = await calls.run('call', prepare(registry, name, input).call, { limit: 12_000, vision: false });
    if (!outcome.ok) throw new Error(outcome.failure.message);
    draft.update(compose(draft.changes, outcome.proposal.changes));
    return outcome.text;
  }
  const text = async (path) => new TextDecoder().decode(await draft.files.read(path));
  return Object.assign(call, { text, testCommand: set.testCommand });
}

const headsOf = (shown) =>
  excerptsIn(shown).map(
    ({ path, range, readOnly }) => `${path}${range ? `:${range.from}-${range.to}` : ''}${readOnly ? '!' : ''}`,
  );

const steps = Array.from(
  { length: 300 },
  (_, at) => `/** Step ${at}. */\nfunction step${at}() {\n  return ${at};\n}\n`,
);
const PROJECT = { ...SHOP, 'src/steps.js': steps.join('\n'), '.env': 'MAIL_PASSWORD=hunter2\n' };

test.each([
  [{ request: 'In vat.js, add Spain' }, ['src/checkout/vat.js']],
  [{ request: 'applyDiscount should round down' }, ['src/checkout/discount.js']],
  [{ request: 'Express delivery should cost 15 euros' }, ['src/checkout/delivery.js']],
  [{ request: 'A session is expired too soon; it should last an hour' }, ['src/auth/session.js', 'src/config.js']],
  [{ request: 'Make step217 return -1' }, ['src/steps.js:1086-1089']],
  [{ request: 'Make paging.test.js pass' }, ['test/paging.test.js!', 'src/http/paging.js']],
  [{ request: 'Now double it', recent: ['src/http/rate-limit.js'] }, ['src/http/rate-limit.js']],
  [{ request: 'Create docs/faq.md', paths: ['slug.js'] }, ['src/text/slug.js']],
  [{ request: 'Fix it', log: 'src/checkout/subtotal.js:4 Unterminated literal.' }, ['src/checkout/subtotal.js']],
  [
    { request: 'Fix the failing test', log: 'file:///project/test/total.test.js:6' },
    ['test/total.test.js!', ...['total', 'delivery', 'discount', 'subtotal'].map((name) => `src/checkout/${name}.js`)],
  ],
])('for %j the model is shown %j', async (input, heads) => {
  expect(headsOf(await open(PROJECT)('show_files', input))).toEqual(heads);
});

const SAYS_IT_ALL = 'The upload of a photo is limited: the largest size of a photo upload is set by the server.\n';
const CROWDED = {
  'app/limits.py': 'class Limits:\n    photo_upload_size = 4096\n',
  'app/views.py': 'def photo(upload):\n    return upload.size\n',
  'docs/man/app.1': SAYS_IT_ALL,
  'static/vendor/widget.js': `// ${SAYS_IT_ALL}`,
  ...Object.fromEntries(
    ['en', 'de', 'pt-BR'].map((language) => [`locales/${language}.json`, '{ "done": "All sent" }\n']),
  ),
  ...Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`po/${at}.po`, `msgid "${SAYS_IT_ALL}"\n`])),
};

test.each([
  ['The size of a photo upload should be at most 8192', 'app/limits.py'],
  ['Change "All sent" to "Delivered"', 'locales/en.json'],
])('among translations, manuals and vendored code, "%s" leads to %s alone', async (request, path) => {
  expect(excerptsIn(await open(CROWDED)('show_files', { request })).map((one) => one.path)).toEqual([path]);
});

test.each(['What is MAIL_PASSWORD?', 'Change the password in .env'])(
  '"%s" shows no secret that was not allowed',
  async (request) => {
    expect(await open(PROJECT)('show_files', { request })).not.toContain('hunter2');
  },
);

test('a part is grown until an edit can tell it from its twins', async () => {
  const twin = 'if (late) {\n  charge(lateFee);\n}\n';
  const call = open({ 'a.js': `${twin}${steps.join('\n')}${twin}` });
  for (const { text } of excerptsIn(await call('show_files', { request: 'Remove lateFee from a.js' })))
    await call('edit_file', { path: 'a.js', old_content: text, new_content: text.replace('lateFee', '') });
  expect(await call.text('a.js')).not.toContain('lateFee');
});

const TOTAL = {
  'total.js': "import { vat } from './vat.js';\r\nexport const total = (n) => n + vat;\r\n",
  'vat.js': 'export const vat = 1;\n',
  'cart.js':
    "import { total } from './total.js';\r\nexport const line = (cart) => ({ total: total(cart.total), label: 'total' });\r\n",
  'other.js': 'const total = 0;\n',
};

test('a rename is carried to its importers, and to no string, key or namesake', async () => {
  const call = open(TOTAL);
  await call('edit_file', { path: 'total.js', old_content: 'const total', new_content: 'const gross' });
  expect(await call('check_draft')).toContain('cart.js:1 still uses total, which is now called gross.');
  await call('update_users', { request: 'Rename total to gross' });
  expect(await call.text('cart.js')).toBe(
    "import { gross } from './total.js';\r\nexport const line = (cart) => ({ total: gross(cart.total), label: 'total' });\r\n",
  );
  expect(await call.text('other.js')).toBe(TOTAL['other.js']);
  expect(await call('check_draft')).toMatch(/^No new errors/);
});

test("a move is carried to the file's importers and to its own imports", async () => {
  const call = open({ ...TOTAL, 'app.py': 'from util import go\n', 'util.py': 'def go():\n    pass\n' });
  await call('move_file', { from: 'total.js', to: 'lib/total.js' });
  await call('move_file', { from: 'util.py', to: 'lib/util.py' });
  expect(await call('check_draft')).toContain(
    "cart.js:1 imports total.js, which is gone. The import must be './lib/total.js'.",
  );
  await call('update_users', { request: 'Move them into lib' });
  expect(await call.text('cart.js')).toContain("from './lib/total.js';\r\n");
  expect(await call.text('lib/total.js')).toContain("from '../vat.js';\r\n");
  expect(await call.text('app.py')).toBe('from lib.util import go\n');
  expect(await call('check_draft')).toMatch(/^No new errors/);
});

test.each([
  [{ 'other.js': 'const total = (;\n' }, /^other\.js:1 /],
  [{ 'other.js': "import { vat } from './tax/vat.js';\n" }, /does not exist.*must be '\.\/vat\.js'/],
  [
    { 'vat.js': 'export const rate = 2;\nexport const vat = 1;\n', 'other.js': 'const total = rate;\n' },
    /uses rate without importing it/,
  ],
])('the check of %j finds %s', async (changes, fault) => {
  const call = open(TOTAL);
  for (const [path, content] of Object.entries(changes)) await call('write_file', { path, content });
  expect(await call('check_draft')).toMatch(fault);
});

test.each([
  [SHOP, 'npm test'],
  [{ 'package.json': '{ "scripts": { "test": "echo none" } }', 'a.js': '' }, undefined],
  [{ 'tests/test_a.py': '' }, 'python -m pytest -q'],
])('the command for the tests comes from the project (%#)', async (files, command) => {
  expect(await open(files).testCommand()).toBe(command);
});
