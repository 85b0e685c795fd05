// The model that runs inside the tab, with the real engine and a generated model.
import { listen } from '../bin/server.js';
import { expect, test } from './support/app.js';
import { setToolCalls } from './support/model-settings.js';
import { SWAP, TAUGHT_SWAP, toyModel } from './support/toy-model.js';

const BEFORE = { 'notes.txt': 'alpha\nbeta\n' };

async function openWithoutServer(person) {
  person.model.running = false;
  await person.open(BEFORE);
  await person.click('Run a model in this tab');
}

async function useFile(person, name, buffer) {
  const chooser = person.page.waitForEvent('filechooser');
  await person.click('Use a .gguf file');
  await (await chooser).setFiles({ name, mimeType: 'application/octet-stream', buffer });
}

async function askForSwap(person) {
  await person.message.fill('Swap the word.');
  await person.click('Send');
  await person.review.waitFor({ timeout: 120_000 });
}

async function askWithSetting(person, label, value) {
  await person.sees('On this machine');
  const settings = await person.openSettings('Models');
  await settings.getByLabel(label).fill(value);
  await person.click('Close', settings);
  await person.message.fill('Go.');
  await person.click('Send');
}

async function approveSwap(person) {
  await person.findsOnDisk(BEFORE);
  await person.click('Approve', person.review);
  await person.findsOnDisk({ 'notes.txt': 'alpha\ngamma\n' });
}

test('a GGUF file from disk gets from a message to an approved edit, offline', async ({ person }) => {
  await openWithoutServer(person);
  await useFile(person, 'toy.gguf', toyModel(SWAP));
  await setToolCalls(person, 'Native tools');
  person.site.online = false;
  await person.page.reload();
  await askForSwap(person);
  await approveSwap(person);
});

test('a download goes on after Cancel, an interruption and a reload, and the model can be removed', async ({
  person,
}) => {
  const model = toyModel(TAUGHT_SWAP, { tools: false });
  const asked = [];
  const hub = await listen((request, response) => {
    const from = Number(/\d+/.exec(request.headers.range)?.[0] ?? 0);
    asked.push({ from, response });
    response.writeHead(from ? 206 : 200, { 'access-control-allow-origin': '*', 'content-length': model.length - from });
    if (asked.length > 2) response.end(model.subarray(from));
    else response.write(model.subarray(from, from + 50_000));
  });
  try {
    await person.page.addInitScript((local) => {
      const { fetch } = window;
      window.fetch = (url, options) =>
        fetch(typeof url === 'string' ? url.replace('https://huggingface.co', local) : url, options);
    }, `http://localhost:${hub.port}`);
    await openWithoutServer(person);
    await person.click('Download Qwen3.5 2B');
    await person.sees(/downloading \d+ KB of/);
    await person.findsItAccessible('built-in');
    await person.click('Cancel');
    await expect.poll(() => asked[0].response.closed).toBe(true);
    await person.click('Resume Qwen3.5 2B');
    await person.sees(/downloading \d+ KB of/);
    asked[1].response.destroy();
    await person.sees('The download broke off');
    await person.page.reload();
    await person.click('Run a model in this tab');
    await person.click('Resume Qwen3.5 2B');
    await setToolCalls(person, 'Taught as text');
    await askForSwap(person);
    expect(asked.map(({ from }, at) => from > (asked[at - 1]?.from ?? -1))).toEqual([true, true, true]);
    await approveSwap(person);
    const settings = await person.openSettings('Models');
    await person.click('Remove Qwen3.5 2B', settings);
    await person.button('Download Qwen3.5 2B', settings).waitFor();
    await expect(settings.getByLabel('Chosen model')).toHaveText('None found');
  } finally {
    hub.close();
  }
});

test('a model that would name a tool that does not exist is held to a real one', async ({ person }) => {
  const wrong = ['Calling.\n', '<tool_call>\n<function=edit_', 'text>\n</function>\n</tool_call>'];
  await openWithoutServer(person);
  await useFile(person, 'wrong.gguf', toyModel(wrong, { tools: false }));
  await setToolCalls(person, 'Taught as text');
  // Once it is off its track, this model never ends its reply.
  await askWithSetting(person, 'Longest reply', '100');
  await expect(person.page.getByRole('article').first()).toHaveAccessibleName('edit_file');
});

test('a window that does not fit in memory is explained', async ({ person }) => {
  await openWithoutServer(person);
  await useFile(person, 'toy.gguf', toyModel(SWAP, { window: 10_000_000 }));
  await askWithSetting(person, 'Context window', '10000000');
  await person.sees('There is not enough memory for toy');
});

test('a file that is no model, and one that is cut short, are explained', async ({ person }) => {
  const model = toyModel(SWAP);
  await openWithoutServer(person);
  await useFile(person, 'page.gguf', Buffer.from('<!doctype html>'));
  await person.sees('page.gguf is not a GGUF model');
  await useFile(person, 'head.gguf', model.subarray(0, 900));
  await person.sees('head.gguf is damaged or incomplete');
  await useFile(person, 'half.gguf', model.subarray(0, model.length / 2));
  await person.message.fill('Go.');
  await person.click('Send');
  await person.sees(/half could not be run\. The file may be damaged/);
});
