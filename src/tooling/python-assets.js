// A Vite plugin that fetches the wheels which ship with Python, so that none is committed. It honours pip's settings,
// and without pip takes the builds that Pyodide publishes.
// src/runtimes/python/assets.ts imports them and Pyodide's own files, which puts them all under assets/.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** By file name, with the SHA-256 of each. */
const WHEELS = {
  'iniconfig-2.3.1-py3-none-any.whl': '9121e2c1fdb355232495be3194c8dfe87ccc2d5dee45947b78e68f499790d7a7',
  'packaging-26.4-py3-none-any.whl': '81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2',
  'pluggy-1.7.0-py3-none-any.whl': '7dd7b0d8832ba3cb632c306926ded123429211b83641b35dc5c41ad2d34f9bec',
  'pygments-2.21.1-py3-none-any.whl': '25abec17e464ad42ce80606a0f2f9d9097c59868e168ec41f28620c1d74f15e6',
  'pytest-9.1.1-py3-none-any.whl': '37a86b45efb9a47a61a36449063e8e18d0cab3161329fc099eb21783169c4f0c',
  'tzdata-2026.6-py2.py3-none-any.whl': '0a10eec6e13ef16b627fabed9a5f2ba61a62b1c67f327305f4e7e412a70b4aec',
};

const PYODIDE = path.resolve(import.meta.dirname, '../../node_modules/pyodide');
const CACHE = path.resolve(import.meta.dirname, '../../node_modules/.cache/python-wheels');
const PATIENCE_MS = 30_000;

const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const packageOf = (wheel) => wheel.split('-')[0];

/** The words of one of pip's settings, from the environment or else from its configuration files. */
function pipSetting(name) {
  const home = os.homedir();
  const files = [
    process.env.PIP_CONFIG_FILE,
    path.join(process.env.XDG_CONFIG_HOME ?? path.join(home, '.config'), 'pip/pip.conf'),
    path.join(home, 'Library/Application Support/pip/pip.conf'),
    path.join(home, '.pip/pip.conf'),
    path.join(process.env.APPDATA ?? home, 'pip/pip.ini'),
    '/etc/pip.conf',
  ].filter((file) => file && fs.existsSync(file));
  const pattern = new RegExp(`^${name.replaceAll('-', '[-_]')}\\s*[=:](.*(?:\\r?\\n[ \\t]+.*)*)`, 'm');
  const configured = files.map((file) => pattern.exec(fs.readFileSync(file, 'utf8'))?.[1]).find(Boolean);
  return (process.env[`PIP_${name.toUpperCase().replaceAll('-', '_')}`] ?? configured ?? '').match(/\S+/g) ?? [];
}

let usualIndex;

/** The index that pip uses when none is set, as its help names it. */
function pipsOwnIndex() {
  const helpOf = (python) =>
    spawnSync(python, ['-m', 'pip', 'download', '--help'], {
      encoding: 'utf8',
      env: { ...process.env, COLUMNS: '999' },
    }).stdout;
  usualIndex ??=
    /--index-url.*?\(default:?\s+(https?:[^\s)]+)/s.exec(helpOf('python3') || helpOf('python') || '')?.[1] ?? '';
  return usualIndex;
}

/** Where the app looks for WebAssembly wheels. It goes into the build, so it must hold no password. */
function indexWithoutLogin() {
  const [index = pipsOwnIndex()] = pipSetting('index-url');
  return /^https?:/.test(index) ? index.replace(/\/\/[^/]*@/, '//') : '';
}

async function download(address) {
  const url = new URL(address);
  if (url.protocol === 'file:') return fs.readFileSync(url);
  const login = url.username && decodeURIComponent(`${url.username}:${url.password}`);
  url.username = url.password = '';
  const headers = login ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : {};
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** `place` is a folder of wheels, or a page that links to them. */
async function downloadFrom(place, name) {
  if (!/^https?:/.test(place)) {
    return download(pathToFileURL(path.join(place.startsWith('file:') ? fileURLToPath(place) : place, name)));
  }
  const links = [...String(await download(place)).matchAll(/href="([^"#]*)/g)].map(([, link]) => link);
  const link = links.find((one) => path.posix.basename(one) === name);
  if (!link) throw new Error(`${new URL(place).host} does not list it`);
  return download(new URL(link, place));
}

/** Where pip would look for the wheel. */
function pipsPlaces(name) {
  const [index = pipsOwnIndex()] = pipSetting('index-url');
  const indexes = isIndexOff() ? [] : [index, ...pipSetting('extra-index-url')];
  const pages = indexes.filter(Boolean).map((one) => `${one.replace(/\/$/, '')}/${packageOf(name)}/`);
  return [...pipSetting('find-links'), ...pages];
}

const isIndexOff = () => /^(1|true|yes|on)$/i.test(pipSetting('no-index'));

/** The same package in Pyodide's own distribution, pinned by the lock file that comes with it. */
function pyodidesWheel(name) {
  const read = (file) => JSON.parse(fs.readFileSync(path.join(PYODIDE, file), 'utf8'));
  const { file_name, sha256 } = read('pyodide-lock.json').packages[packageOf(name)];
  const address = `https://cdn.jsdelivr.net/pyodide/v${read('package.json').version}/full/${file_name}`;
  return { name: file_name, hash: sha256, sources: [() => download(address)] };
}

export function pipsWheel(name, hash) {
  return { name, hash, sources: pipsPlaces(name).map((place) => () => downloadFrom(place, name)) };
}

function wheelFor(name) {
  const wheel = pipsWheel(name, WHEELS[name]);
  return wheel.sources.length || isIndexOff() ? wheel : pyodidesWheel(name);
}

const isKept = (cache, { name, hash }) =>
  fs.existsSync(path.join(cache, name)) && hashOf(fs.readFileSync(path.join(cache, name))) === hash;

/** Resolves to the wheel and the cause if it could not be had. */
export async function fetchWheel(cache, wheel) {
  if (isKept(cache, wheel)) return undefined;
  const file = path.join(cache, wheel.name);
  fs.rmSync(file, { force: true });
  let cause = "pip's index is turned off";
  for (const source of wheel.sources) {
    try {
      const bytes = await source();
      if (hashOf(bytes) !== wheel.hash) throw new Error('its hash is not the pinned one');
      // Builds that run side by side must never see half a file.
      fs.writeFileSync(`${file}.${process.pid}`, bytes);
      return fs.renameSync(`${file}.${process.pid}`, file);
    } catch (error) {
      cause = error.cause?.message ?? error.message;
    }
  }
  return `${wheel.name} (${cause})`;
}

/** Resolves to a warning if some wheel could not be had. */
export async function fetchWheels(cache = CACHE) {
  fs.mkdirSync(cache, { recursive: true });
  const pinned = Object.entries(WHEELS).map(([name, hash]) => ({ name, hash }));
  const wheels = pinned.map((wheel) => (isKept(cache, wheel) ? wheel : wheelFor(wheel.name)));
  for (const name of fs.readdirSync(cache)) {
    if (name.endsWith('.whl') && !wheels.some((wheel) => wheel.name === name)) fs.rmSync(path.join(cache, name));
  }
  const missing = (await Promise.all(wheels.map((wheel) => fetchWheel(cache, wheel)))).filter(Boolean);
  if (!missing.length) return undefined;
  return `Could not fetch ${missing.join(', ')}. Python will work, but pytest only where a project's .venv has it. Go online, or set PIP_INDEX_URL or PIP_FIND_LINKS, and build again.`;
}

export default function pythonAssets() {
  return {
    name: 'python-assets',
    config: () => ({ define: { 'import.meta.env.LATHE_PIP_INDEX': JSON.stringify(indexWithoutLogin()) } }),
    async buildStart() {
      const warning = await fetchWheels();
      if (warning) this.warn(warning);
    },
  };
}
