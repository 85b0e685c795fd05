import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyHunks } from '../core/diff';
import { itemsOf } from '../core/review/items';
import { splitLines } from '../core/text/lines';
import { nodeWorkspace, tempFolder, workOnDraft } from '../testing/node-workspace.js';
import { detail, resolve, summarize } from './review';

async function propose(path, before, after) {
  const workspace = nodeWorkspace(tempFolder({ [path]: before }));
  const work = workOnDraft(workspace);
  await work.raw.write(path, new Uint8Array(Buffer.from(after)));
  return { workspace, changes: (await work.finish()).changes };
}

const text = fc
  .array(fc.constantFrom('a\n', 'b\r\n', 'café crème\n', 'd\n', '\n'), { maxLength: 12 })
  .map((parts) => parts.join(''));
const encoders = fc.constantFrom(
  (content) => Buffer.from(`\ufeff${content}`),
  (content) => Buffer.from(`\ufeff${content}`, 'utf16le'),
  (content) => Buffer.from(`déjà vu à côté\n${content}`, 'latin1'),
);

test('any subset of hunks is written as the preview showed it, in the encoding of the file', () =>
  fc.assert(
    fc.asyncProperty(text, text, encoders, fc.nat(), async (old, now, encode, mask) => {
      fc.pre(old !== now);
      const { workspace, changes } = await propose('a.txt', encode(old), encode(now));
      const { before, after, hunks } = await detail(itemsOf(changes)[0], workspace.blobs);
      const preview = applyHunks(
        splitLines(before),
        splitLines(after),
        hunks.filter((_, at) => mask & (1 << at)),
      ).join('');
      const decision = { approved: [{ path: 'a.txt', text: preview }], intents: false, reason: '' };
      const [change] = (await resolve(changes, decision, workspace)).changes;
      const written = change ? Buffer.from(await workspace.blobs.get(change.after.hash)) : encode(old);
      expect(written).toEqual(encode(preview.replace(/^déjà.*\n/, '')));
    }),
  ));

test('thousands of hunks are joined into few enough for checkboxes, and still add up to the change', async () => {
  const rows = (even) => Array.from({ length: 1200 }, (_, at) => `${at % 2 ? 'odd' : even} ${at}\n`).join('');
  const { workspace, changes } = await propose('a.txt', rows('old'), rows('new'));
  const { before, after, hunks } = await detail(itemsOf(changes)[0], workspace.blobs);
  expect(hunks.length).toBeLessThanOrEqual(200);
  expect(applyHunks(splitLines(before), splitLines(after), hunks).join('')).toBe(rows('new'));
});

test.each([
  ['a.txt', 'a\r\n', 'a\n', /Only line endings change, from CRLF to LF/],
  ['a.txt', 'a\n', '\ufeffa\n', /encoding changes.*BOM/],
  ['a.js', 'a\n', 'a\u200bb\n', /invisible characters \(U\+200B\)/],
  ['a.md', 'a\n', '👩‍💻\n', /^$/],
  ['package.json', '{}', '{"scripts":{"postinstall":"x"}}', /package scripts/],
  ['package.json', '{}', '{"version":"2"}', /^$/],
  ['.vscode/tasks.json', '{}', '[]', /your editor/],
  ['a.txt', 'a\n', '\0\0\x01', /becomes binary/],
])('changing %s from %j to %j is flagged as %s', async (path, before, after, caution) => {
  const { workspace, changes } = await propose(path, before, after);
  expect((await summarize(changes, workspace.blobs))[0].cautions.join()).toMatch(caution);
});

test('what the person typed into a secret file is not passed on to the model', async () => {
  const { workspace, changes } = await propose('.env', 'A=1\n', 'A=\n');
  const decision = { approved: [{ path: '.env', text: 'A=made-up\n', edited: true }], intents: false, reason: '' };
  expect((await resolve(changes, decision, workspace)).verdict.altered).toEqual([
    { path: '.env', note: 'The user edited .env in the review.' },
  ]);
});
