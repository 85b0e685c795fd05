// Drives the built app through the tasks with a real model, approving everything, and reports how it did.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { addServer } from '../e2e/support/model-settings.js';
import { setStage } from '../e2e/support/stage.js';
import { faultOf } from './judge.js';
import { figuresOf, recordServer, stepsOf, transcriptOf } from './recorder.js';
import { replyCache } from './replies.js';
import { TASKS } from './tasks.js';

const USAGE = `npm run eval -- --server URL --model NAME [--only WORD,WORD] [--steps 15] [--minutes 10]
                [--longest-reply TOKENS] [--temperature N] [--window TOKENS] [--part tuning|held-out] [--fresh]
                [--out eval/results]
A key, if the server needs one, goes in LATHE_EVAL_KEY.`;

function quit(why) {
  console.error(`${why}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const defaults = { only: '', steps: '15', minutes: '10', out: 'eval/results' };
  const names = ['server', 'model', 'longest-reply', 'window', 'temperature', 'part', ...Object.keys(defaults)];
  try {
    const texts = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
    const { values } = parseArgs({ options: { ...texts, fresh: { type: 'boolean' } } });
    return { ...defaults, ...values };
  } catch (error) {
    quit(error.message);
  }
}

async function kindOf(origin) {
  const get = (route) =>
    fetch(origin + route).then(
      (answer) => answer.json().catch(() => ({})),
      () => quit(`Nothing answers at ${origin}.`),
    );
  if ((await get('/api/tags')).models && (await get('/api/version')).version) return 'Ollama';
  return (await get('/api/v0/models')).data ? 'LM Studio' : 'OpenAI-compatible';
}

async function chooseModel(person) {
  const settings = await addServer(person, kind, `http://localhost:${recorder.port}${server.pathname}`);
  await settings
    .getByLabel('Chosen model')
    .selectOption({ label: options.model })
    .catch(() => {
      throw new Error(`The server does not list a model named ${options.model}.`);
    });
  const fields = {
    Temperature: options.temperature,
    'Longest reply': options['longest-reply'],
    'Context window': options.window,
  };
  for (const [label, value] of Object.entries(fields)) if (value) await settings.getByLabel(label).fill(value);
  await person.click('Close', settings);
}

/** Resolves to why the turn was stopped, if it was. */
async function playTurn(person, prompt) {
  let limit;
  recorder.exchanges = [];
  recorder.mayAsk = () => {
    if (recorder.exchanges.length >= Number(options.steps)) limit = 'out of steps';
    return !limit;
  };
  await person.message.fill(prompt);
  await person.click('Send');
  const deadline = Date.now() + options.minutes * 60_000;
  const stop = person.button('Stop');
  // Outside effects are denied: the tasks need none.
  const answers = [
    person.button(/^Approve all/, person.review),
    person.button('Approve', person.review),
    person.button('Deny', person.allow),
  ];
  while (!recorder.exchanges.length || (await stop.isVisible()) || (await person.review.isVisible())) {
    if (Date.now() > deadline) limit = 'out of time';
    if (limit) return limit;
    const shown = await Promise.all(answers.map((button) => button.isVisible()));
    await answers[shown.indexOf(true)]?.click({ timeout: 2000 }).catch(() => {}); // The dialog may be closing.
    await pause(100);
  }
}

const partOf = ({ heldOut }) => (heldOut ? 'held-out' : 'tuning');

async function attempt(task) {
  const person = await stage.newPerson();
  stage.model.running = false;
  await person.open(task.files);
  await chooseModel(person);
  const started = Date.now();
  const stopped = await playTurn(person, task.prompt);
  const savedMs = recorder.exchanges.reduce((sum, exchange) => sum + (exchange.savedMs ?? 0), 0);
  const seconds = Math.round((Date.now() - started + savedMs) / 1000);
  await person.page.close();
  const steps = stepsOf(recorder.exchanges);
  const fault = faultOf(task, person.dir, steps.at(-1)?.text.replace(/^.*<\/think>/s, ''));
  const folder = path.join(options.out, partOf(task));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(
    path.join(folder, `${task.name}.txt`),
    `${transcriptOf(steps)}\n\n--- verdict\n${fault ?? 'solved'}\n`,
  );
  fs.writeFileSync(path.join(folder, `${task.name}.json`), JSON.stringify(recorder.exchanges));
  console.log(
    `${fault ? 'failed' : 'solved'}  ${task.name}, ${seconds} s${savedMs ? ', from kept replies' : ''}${stopped ? ` (${stopped})` : ''}`,
  );
  return {
    name: task.name,
    heldOut: task.heldOut,
    large: task.large,
    stopped,
    figures: { tasks: 1, solved: fault ? 0 : 1, ...figuresOf(steps), seconds },
  };
}

function totalOf(results) {
  const total = {};
  for (const [key, value] of results.flatMap(({ figures }) => Object.entries(figures)))
    total[key] = (total[key] ?? 0) + value;
  const times = results.map(({ figures }) => figures.seconds).sort((a, b) => a - b);
  const middle = (times.length - 1) / 2;
  return { ...total, medianSeconds: (times[Math.floor(middle)] + times[Math.ceil(middle)]) / 2 };
}

const options = readOptions();
const named = TASKS.filter(({ name }) => options.only.split(',').some((word) => name.includes(word)));
const tasks = named.filter((task) => !options.part || options.part === partOf(task));
if (!options.model || !/^https?:\/\/./.test(options.server) || !URL.canParse(options.server))
  quit('Give the address of a server, with http:// or https://, and the name of a model.');
if (!(options.steps > 0 && options.minutes > 0)) quit('--steps and --minutes take numbers above 0.');
if (!tasks.length)
  quit(`No task has "${options.only}" in its name${options.part ? ` and is in the part ${options.part}` : ''}.`);
if (!fs.existsSync(path.join(import.meta.dirname, '../dist/index.html')))
  quit('There is no build yet. Run "npm run build" first.');

const server = new URL(options.server);
const kind = await kindOf(server.origin);
const replies = replyCache(path.join(options.out, 'replies'), options);
const recorder = await recordServer(server.origin, process.env.LATHE_EVAL_KEY, replies);
const stage = await setStage();
try {
  const results = [];
  for (const task of tasks) results.push(await attempt(task));
  const groups = {
    'small folders': results.filter(({ large }) => !large),
    'large projects': results.filter(({ large }) => large),
    tuning: results.filter(({ heldOut }) => !heldOut),
    'held out': results.filter(({ heldOut }) => heldOut),
    all: results,
  };
  const filled = Object.entries(groups).filter(([, some]) => some.length);
  const totals = Object.fromEntries(filled.map(([name, some]) => [name, totalOf(some)]));
  fs.writeFileSync(path.join(options.out, 'results.json'), JSON.stringify({ options, totals, results }, null, 2));
  console.table(totals);
  console.log(`The transcripts are in ${options.out}.`);
} finally {
  await stage.close();
  recorder.close();
}
