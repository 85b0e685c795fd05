// Finding model servers, and a whole edit through each adapter.
import fs from 'node:fs';
import { listen } from '../bin/server.js';
import { serveAnthropic } from '../src/testing/strict/anthropic.js';
import { serveOpenAi } from '../src/testing/strict/hosts.js';
import { serveLmStudio } from '../src/testing/strict/lmstudio.js';
import { edit, expect, read, test } from './support/app.js';
import { addServer, setToolCalls } from './support/model-settings.js';
import { freePort, needs, startLlamaCpp, startOllama } from './support/real-servers.js';
import { setStage } from './support/stage.js';

const BEFORE = { 'notes.txt': 'alpha\nbeta\n' };
const AFTER = { 'notes.txt': 'alpha\ngamma\n' };
const swap = edit('notes.txt', 'beta', 'gamma');

let cleanUps = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
  cleanUps = [];
});

function kept(server) {
  cleanUps.push(server.stop ?? server.close);
  return server;
}

/** The generated model repeats its call for ever, so the turn is left once the server has taken a result. */
async function approveToyEdit(person, route) {
  await setToolCalls(person, 'Native tools');
  await person.message.fill('Swap the word.');
  await person.click('Send');
  await person.review.waitFor();
  await person.findsOnDisk(BEFORE);
  const next = person.page.waitForResponse(
    (response) => response.url().endsWith(route) && response.request().method() === 'POST',
  );
  await person.click('Approve', person.review);
  await person.findsOnDisk(AFTER);
  await person.sees('Swapping the word.');
  const response = await next;
  const body = response.request().postDataJSON();
  expect([response.status(), body.messages.at(-1).role]).toEqual([200, 'tool']);
  return body;
}

test('the first screen tells "not running" from "CORS is off", and keeps looking', async ({ person }) => {
  const lmStudio = person.page.getByRole('listitem', { name: 'LM Studio' });
  person.model.running = false;
  await person.page.goto(person.site.url);
  await expect(lmStudio).toContainText(/Not running.*lms server start --cors/);
  await expect(person.page.getByRole('listitem', { name: 'Ollama' })).toContainText(/Not running.*ollama serve/);
  await person.findsItAccessible('no-server');
  Object.assign(person.model, { running: true, cors: false });
  await expect(lmStudio).toContainText('CORS is off');
  person.model.cors = true;
  await person.sees('Connected to LM Studio');
  await person.sees('On this machine');
});

test('a real Ollama is found, and its tool call reaches the disk', async () => {
  needs(test, 'ollama');
  const port = await freePort();
  const stage = kept(await setStage({ 11434: port }));
  const ollama = kept(await startOllama(fs.mkdtempSync(`${stage.scratch}/ollama-`), port));
  const person = await stage.newPerson();
  const state = person.page.getByRole('listitem', { name: 'Ollama' });
  person.model.running = false;

  await person.open(BEFORE);
  await expect(state).toContainText('has no model');
  await ollama.create('toy');
  await expect(person.page.getByRole('combobox', { name: 'Model', exact: true })).toContainText('toy:latest');
  const body = await approveToyEdit(person, '/api/chat');
  expect([body.options.num_ctx, body.tools.length > 0]).toEqual([16_384, true]);
});

test('a real llama.cpp is added with its key, and its tool call reaches the disk', async ({ person, stage }) => {
  needs(test, 'llama-server');
  const port = await freePort();
  kept(await startLlamaCpp(stage.scratch, port, { window: 12_288, key: 'sesame' }));
  person.model.running = false;
  await person.open(BEFORE);
  const settings = await addServer(person, 'llama.cpp', `localhost:${port}`, 'sesame');
  await expect(settings.getByLabel('Context window')).toHaveAttribute('placeholder', /12,288/);
  await person.click('Close', settings);
  expect((await approveToyEdit(person, '/chat/completions')).tools.length).toBeGreaterThan(0);
});

test('llama.cpp is found by itself on its port, and a web server on the older port is not taken for it', async () => {
  needs(test, 'llama-server');
  const port = await freePort();
  const other = kept(
    await listen((_, response) =>
      response.writeHead(200, { 'access-control-allow-origin': '*' }).end('{"data":[{"id":"a"}]}'),
    ),
  );
  const stage = kept(await setStage({ 9931: port, 8080: other.port }));
  const person = await stage.newPerson();
  person.model.running = false;
  await person.page.goto(person.site.url);
  await person.sees('Looking for a model server');
  kept(await startLlamaCpp(stage.scratch, port));
  await person.sees('Connected to llama.cpp');
  await expect(person.page.getByRole('combobox', { name: 'Model', exact: true }).getByRole('option')).toHaveText([
    /toy/,
  ]);
});

test('LM Studio loads its model with a larger window, and the window that it got is kept to', async ({ person }) => {
  const server = kept(await serveLmStudio({ largestWindow: 6000 }));
  const long = Object.fromEntries([1, 2, 3].map((n) => [`${n}.txt`, `word ${n}\n`.repeat(1500)]));
  person.model.running = false;
  await person.open({ ...BEFORE, ...long });
  await person.click('Close', await addServer(person, 'LM Studio', `localhost:${server.port}`));
  person.model = Object.assign(server, { faults: server.refusals });
  await person.turn([read('1.txt')], [read('2.txt'), read('3.txt')], [swap]);
  await person.findsOnDisk({ ...AFTER, ...long });
  expect(server.loaded).toEqual({ 'qwen/qwen3-8b': 6000 });
});

test("LM Studio's refusal to load is shown, Lathe unloads only what it loaded, and WebP is converted", async ({
  person,
}) => {
  const server = kept(await serveLmStudio());
  const webp = Buffer.from('UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==', 'base64');
  person.model.running = false;
  await person.open({ 'dot.webp': webp });
  await person.click('Close', await addServer(person, 'LM Studio', `localhost:${server.port}`));
  person.model = Object.assign(server, { faults: server.refusals });
  await person.choose('Model', 'qwen/qwen3-8b');
  server.loaded.theirs = 4096;
  await person.send();
  await person.sees(/qwen3-8b could not be loaded.*insufficient system resources/);
  expect(server.loaded).toEqual({ theirs: 4096 });

  server.loaded = {};
  await person.turn([read('dot.webp')]);
  expect(JSON.stringify(server.requests.at(-1))).toContain('data:image/png;base64,');
  await person.page.reload();
  await person.choose('Model', 'google/gemma-3-12b');
  await person.turn();
  expect(server.loaded).toEqual({ 'google/gemma-3-12b': 12_000 });
});

test("an edit goes through OpenAI's Responses API", async ({ person }) => {
  const server = kept(await serveOpenAi());
  await person.open(BEFORE);
  const settings = await addServer(person, 'OpenAI', `localhost:${server.port}`);
  await person.choose('Chosen model', 'gpt-reasons');
  await person.click('Close', settings);
  person.model = Object.assign(server, { faults: [] });
  await person.turn([read('notes.txt')], [swap]);
  await person.findsOnDisk(AFTER);
  const sealed = server.requests.at(-1).input.filter((item) => item.encrypted_content);
  expect([sealed.length, server.refusals.length]).toEqual([2, 1]);
  await person.sees('3.1K tokens · 80% cached');
  await person.findsItAccessible('chat-usage');
});

test('a chat moves to Anthropic half-way, with caching and signed thinking, and its key stays private', async ({
  person,
}) => {
  const server = kept(await serveAnthropic('sk-ant-right'));
  const local = person.model;
  await person.open(BEFORE);
  await person.turn([read('notes.txt'), read('missing.txt')]);

  const settings = await addServer(person, 'Anthropic', `localhost:${server.port}`, 'sk-ant-wrong');
  const row = settings.getByRole('listitem', { name: 'Anthropic' });
  await expect(row).toContainText(/Refuses the key.*invalid x-api-key \[key\]/);
  await row.getByLabel('New key').fill('sk-ant-right');
  await person.click('Save key', row);
  await person.choose('Chosen model', 'claude-test');
  await person.choose('Thinking', 'Medium');
  await person.findsItAccessible('model-settings');
  await person.click('Close', settings);

  server.refusals.length = 0;
  person.model = Object.assign(server, { faults: server.refusals });
  await person.turn([swap, ['list_files']]);
  await person.findsOnDisk(AFTER);
  const { system, thinking, messages } = server.requests.at(-1);
  expect([system[0].cache_control, messages.at(-1).content.at(-1).cache_control]).toEqual([
    { type: 'ephemeral' },
    { type: 'ephemeral' },
  ]);
  expect([thinking.type, messages.at(-2).content[0].type]).toEqual(['adaptive', 'thinking']);
  expect(messages[2].content.map((result) => result.is_error)).toEqual([false, true]);

  await person.page.reload();
  await expect(person.page.getByRole('combobox', { name: 'Model', exact: true })).toHaveAttribute(
    'title',
    'claude-test',
  );
  await person.choose('Model', 'scripted');
  person.model = local;
  await person.turn([read('notes.txt')]);
  expect([server.refusals, /sk-ant|signature/.test(person.sent)]).toEqual([[], false]);
});

test('a pull shows its progress and its failure, and a cloud model is not said to be on this machine', async ({
  person,
}) => {
  const models = [{ name: 'big:cloud', remote_host: 'https://ollama.com' }];
  const pulls = [];
  const server = kept(
    await listen((request, response) => {
      response.setHeader('access-control-allow-origin', '*');
      response.setHeader('access-control-allow-headers', '*');
      if (request.method !== 'POST' || request.url !== '/api/pull') return response.end(JSON.stringify({ models }));
      response.write(
        `${JSON.stringify({ status: 'pulling abc', digest: 'abc', completed: 2 ** 30, total: 2 ** 32 })}\n`,
      );
      pulls.push(response);
    }),
  );
  await person.open();
  const settings = await addServer(person, 'Ollama', `localhost:${server.port}`);
  await settings.getByLabel('Model to pull').fill('small');
  await person.click('Pull', settings);
  await person.sees('1 GB of 4 GB');
  pulls[0].end('{"error":"no space left on device"}\n');
  await person.sees('no space left on device');
  await person.click('Pull', settings);
  await person.sees('1 GB of 4 GB');
  models.push({ name: 'small:latest' });
  pulls[1].end('{"status":"success"}\n');
  await expect(settings.getByLabel('Chosen model')).toHaveAttribute('title', 'small:latest');
  await person.choose('Chosen model', 'big:cloud');
  await person.click('Close', settings);
  await person.sees('On the internet');
});
