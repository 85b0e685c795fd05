import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import '../../../testing/node-python.js';
import { listen } from '../../../../bin/server.js';
import { openTerminal } from '../../../testing/node-shell.js';
import { fetchWheel, pipsWheel } from '../../../tooling/python-assets.js';

const CORE = 'pydantic_core-2.50.5-cp314-cp314-pyemscripten_2026_0_wasm32.whl';
const TYPING = 'typing_extensions-4.16.0-py3-none-any.whl';
const HASHES = {
  [CORE]: 'b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1',
  [TYPING]: '481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8',
};
const FOLDER = path.resolve('node_modules/.cache/test-wheels');
const PACKAGES = '.venv/lib/python3.14/site-packages';

beforeAll(async () => {
  fs.mkdirSync(FOLDER, { recursive: true });
  for (const [name, sha256] of Object.entries(HASHES))
    expect(await fetchWheel(FOLDER, pipsWheel(name, sha256))).toBeUndefined();
}, 120_000);

/** A project whose pydantic-core is native, and an index on this machine that has the WebAssembly wheel. */
async function project({ installed = '2.50.5', sha256 = HASHES[CORE], isAllowed = true } = {}) {
  const [requests, questions] = [[], []];
  const index = await listen(({ url }, response) => {
    requests.push(url);
    if (url === '/simple/pydantic-core/') return response.end(`<a href="../../${CORE}#sha256=${sha256}">wheel</a>`);
    return url === `/${CORE}` ? response.end(fs.readFileSync(path.join(FOLDER, CORE))) : response.writeHead(404).end();
  });
  onTestFinished(index.close);
  const native = 'pydantic_core/_pydantic_core.cpython-314-x86_64-linux-gnu.so';
  const files = {
    [`${PACKAGES}/${native}`]: '',
    [`${PACKAGES}/pydantic_core/__init__.py`]: 'from ._pydantic_core import SchemaValidator',
    [`${PACKAGES}/pydantic_core/_pydantic_core/__init__.pyi`]: '',
    [`${PACKAGES}/pydantic_core-${installed}.dist-info/RECORD`]: `${native},,\n`,
    [`${PACKAGES}/typing.pth`]: TYPING,
    [`${PACKAGES}/${TYPING}`]: fs.readFileSync(path.join(FOLDER, TYPING)),
  };
  const terminal = openTerminal(files, { allow: async (permission) => questions.push(permission) && isAllowed });
  const host = `http://127.0.0.1:${index.port}`;
  await terminal.run(`export PIP_INDEX_URL=${host}/simple PYODIDE_INDEX_URL=${host}/pyodide`);
  const code = `import pydantic_core as c; print(c.SchemaValidator({'type': 'int'}).validate_python('41') + 1)`;
  const run = async () => ({ ...(await terminal.run(`python -c "${code}"`)), gaps: [...terminal.gaps] });
  return { run, requests, questions };
}

test('the installed version is fetched once, after a question, and then kept', async () => {
  const { run, requests, questions } = await project();
  for (const _ of ['first', 'again']) expect(await run()).toMatchObject({ stdout: '42\n', gaps: [] });
  expect(requests).toEqual(['/simple/pydantic-core/', `/${CORE}`]);
  expect(questions).toMatchObject([{ rule: expect.stringMatching(/^host:127/), title: /downloading pydantic-core/ }]);
});

test('another version is used where no source has the installed one, and that is said', async () => {
  const { run } = await project({ installed: '1.0.0' });
  const text = 'pydantic-core is 2.50.5 in the tab and 1.0.0 in the environment';
  expect(await run()).toMatchObject({ stdout: '42\n', gaps: [{ kind: 'difference', text }] });
});

test.each([
  ['the person says no', { isAllowed: false }, /was not allowed/, 0],
  ['the hash is another', { sha256: '0'.repeat(64) }, /does not have the hash/, 2],
])('it is refused when %s', async (_, options, says, requestCount) => {
  const { run, requests } = await project(options);
  expect(await run()).toMatchObject({ exitCode: 1, gaps: [{ kind: 'refusal', text: expect.stringMatching(says) }] });
  expect(requests).toHaveLength(requestCount);
});
