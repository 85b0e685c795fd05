// Gets a fresh clone ready: `app` installs and builds what is missing or stale, and `tests` finds a browser as well.
// `installed` is for npm's own call after an install, as from a git URL.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findChromium } from './chromium.js';

const BUILD_INPUTS = ['src', 'public', 'bin', 'index.html', 'vite.config.ts', 'package-lock.json'];

process.chdir(path.join(import.meta.dirname, '../..'));

function run(doing, command) {
  console.log(`${doing}…`);
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit' });
  if (status === 0) return;
  console.error(`\n"${command}" failed. Its own message is above.`);
  process.exit(status ?? 1);
}

const timeOf = (name) => fs.statSync(name, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const withContents = (name) =>
  fs.statSync(name).isDirectory()
    ? [name, ...fs.readdirSync(name, { recursive: true }).map((inner) => path.join(name, inner))]
    : [name];

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Lathe needs Node 20.19 or later, and this is ${process.version}.`);
  process.exit(1);
}

// No dependency needs an install script, and an optional one would try to compile native code.
const outdated =
  process.argv[2] !== 'installed' && timeOf('node_modules/.package-lock.json') < timeOf('package-lock.json');
if (outdated) run('Installing packages', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel error');

const built = timeOf('dist/service-worker.js');
if (BUILD_INPUTS.flatMap(withContents).some((name) => timeOf(name) > built))
  run('Building Lathe', 'npm run --silent build -- --logLevel warn');

if (process.argv[2] === 'tests' && !findChromium())
  run('Fetching a browser for the tests', 'npx playwright install chromium');
