// Search on 20,000 files (80 MB) in the real app: warm grep against ripgrep, the first fill, and the cache's memory.
// FILES and ROUNDS (of the fill) make a quicker run.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { offerFolder } from '../e2e/support/browser.js';
import { setStage } from '../e2e/support/stage.js';
import { put } from '../src/testing/disk.js';
import { tapExecutor, timeCall } from './support/executor.js';
import { interleaved, timed } from './support/measure.js';

const FILES = Number(process.env.FILES ?? 20_000);
const FILL_ROUNDS = Number(process.env.ROUNDS ?? 3);
const FILE_BYTES = 4200;

const SEARCHES = [
  { name: 'a literal', pattern: 'settleInvoice', target: 0.5 },
  { name: 'a regular expression', pattern: 'function\\s+\\w*Invoice\\d', target: 0.5 },
  { name: 'a pattern that ignores case', pattern: '(?i)\\w+INVOICE\\d', target: 0.5 },
  { name: 'a pattern with no literal part', pattern: '[a-z]{6}[A-Z][a-z]{6}\\d\\(', target: 2 },
  { name: 'the same with open repeats', pattern: '[a-z]+[A-Z]\\w+\\d[(;]', target: 2 },
];

/** Seeded code with some thousands of different names. One file in a hundred holds what is searched for. */
function generate(dir) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const letter = (from) => from[below(from.length)];
  const syllable = () => letter('bcdfghklmnprstvw') + letter('aeiou') + letter(['', '', 'n', 'r', 's', 't']);
  const words = Array.from({ length: 3000 }, () => syllable() + syllable());
  const word = () => words[below(1 + below(words.length))];
  const name = () => word() + word().replace(/^./, (first) => first.toUpperCase());
  let bytes = 0;
  for (let file = 0; file < FILES; file++) {
    let text = file % 100 ? '' : `export function settleInvoice${file % 7}() {}\n`;
    while (text.length < FILE_BYTES - 60) {
      text += `export function ${name()}(${word()}) {\n  const ${word()} = ${name()}(${below(999)});\n  return ${word()};\n}\n`;
    }
    put(dir, { [`part${file % 40}/unit${file % 2000}/file${file}.ts`]: text });
    bytes += text.length;
  }
  return bytes;
}

/** Opens `dir` as on a first visit, and gives the time until the cache is filled. */
async function fill(stage, dir) {
  const person = Object.assign(await stage.newPerson(), dir && { dir });
  await tapExecutor(person.page);
  await person.open();
  await person.page.waitForFunction(() => window.executor);
  const ms = await person.page.evaluate(
    () =>
      new Promise((resolve) => {
        const onProgress = ({ state }) => state === 'ready' && resolve(performance.now() - executorStartedAt);
        executor.sets.search.watchProgress(Comlink.proxy(onProgress));
      }),
  );
  return { page: person.page, ms };
}

/** Lists and reads every file, 64 at a time, and does nothing with them. */
async function bareLoop({ data: root }) {
  const start = performance.now();
  const inLanes = (items, work) => {
    const next = items.values();
    const lane = async () => {
      for (const item of next) await work(item);
    };
    return Promise.all(Array.from({ length: 64 }, lane));
  };
  const files = [];
  for (let level = [root]; level.length; ) {
    const deeper = [];
    await inLanes(level, async (folder) => {
      for await (const entry of folder.values()) (entry.kind === 'file' ? files : deeper).push(entry);
    });
    level = deeper;
  }
  await inLanes(files, async (file) => (await file.getFile()).arrayBuffer());
  postMessage(performance.now() - start);
}

async function readBare(stage, dir) {
  const { page } = await stage.newPerson();
  await page.goto(stage.site.url);
  offerFolder(page, dir);
  return page.evaluate(async (source) => {
    const worker = new Worker(URL.createObjectURL(new Blob([`onmessage = ${source}`])));
    worker.postMessage(await showDirectoryPicker());
    return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
  }, String(bareLoop));
}

/** The executor's heap and buffers, as the browser counts them after collecting garbage. */
async function executorMemory(page) {
  const { breakdown } = await page.evaluate(() => performance.measureUserAgentSpecificMemory());
  return breakdown.find(({ attribution }) => attribution.some(({ url }) => /\/worker-[^/]*$/.test(url))).bytes;
}

export default async function search(report) {
  const stage = await setStage();
  try {
    const dir = path.join(stage.scratch, 'large');
    const bytes = generate(dir);
    const idle = await executorMemory((await fill(stage)).page);
    let page;
    const fillOurs = async () => {
      const filled = await fill(stage, dir);
      page = filled.page;
      return filled.ms;
    };
    const [bare, ours] = await interleaved(FILL_ROUNDS, () => readBare(stage, dir), fillOurs);
    report({ name: 'first fill', ours, baseline: { name: 'a bare parallel read loop', value: bare }, target: 1.3 });
    const used = ((await executorMemory(page)) - idle) / 2 ** 20;
    const text = { name: 'the text', value: bytes / 2 ** 20 };
    report({ name: 'cache memory', ours: used, unit: 'MB', baseline: text, target: 1.5 });

    for (const { name, pattern, target } of SEARCHES) {
      const rg = () => execFileSync('rg', ['-n', '--no-config', '-e', pattern, '.'], { cwd: dir, encoding: 'utf8' });
      const expected = rg().trim().replace(/^\.\//gm, '').split('\n').sort();
      assert.deepEqual((await timeCall(page, 'grep', { pattern })).text.split('\n').sort(), expected);
      const grep = async () => (await timeCall(page, 'grep', { pattern })).ms;
      const [warm, value] = await interleaved(9, grep, () => timed(rg));
      report({ name: `warm grep for ${name}`, ours: warm, baseline: { name: 'rg -n', value }, target });
    }
  } finally {
    await stage.close();
  }
}
