import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandOf, EMPTY_FORM, fromForm, wordsOf } from './form';
import { fromJson } from './pasted';

test.each([
  [{ name: '' }, /starts with a letter/],
  [{ name: 'Taken' }, /already a server/],
  [{ url: 'npx some-server' }, /not a web address/],
  [{ headers: 'A: b\nBearer sesame' }, /^Line 2 of the headers is not Name: value, in ASCII\.$/],
  [{ headers: 'Cookie: a=b' }, /cannot send/],
  [{ kind: 'program' }, /Enter the command/],
  [{ kind: 'program', command: 'node "my server.js' }, /not closed/],
  [{ kind: 'program', command: 'node', env: 'sesame' }, /^Line 1 of the variables is not NAME=value\.$/],
])('the form refuses %o', (typed, message) => {
  expect(() => fromForm({ ...EMPTY_FORM, name: 'a', url: 'localhost:1/mcp', ...typed }, ['taken'])).toThrow(message);
});

test('a command that is shown for editing reads back as the same words', () => {
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\$é`) });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (argv) => void expect(wordsOf(commandOf(argv))).toEqual(argv)),
  );
});

test.each([
  [
    '{"mcpServers": {"github.com/acme/Shop_Tools": {"command": "npx", "args": ["-y", "a b"], "env": {"N": 1}}}}',
    { name: 'shop-tools', argv: ['npx', '-y', 'a b'], env: { N: '1' }, on: true },
  ],
  [
    '// VS Code\n{"servers": {"a": {"type": "http", "url": "https://a.example/mcp", "headers": {"X-Key": "k"},}}}',
    { url: 'https://a.example/mcp', headers: { 'X-Key': 'k' } },
  ],
  ['```json\n{"mcpServers": {"a": {"command": "shop"}}}\n```\n', { argv: ['shop'] }],
  ['"a": {"command": "uvx shop --fast", "disabled": true}', { argv: ['uvx', 'shop', '--fast'], on: false }],
  ['{"a": {"command": "C:\\\\Program Files\\\\a.exe"}}', { argv: ['C:\\Program Files\\a.exe'] }],
  [
    '{"mcp": {"a": {"type": "local", "command": ["a", "b"], "environment": {"K": "v"}}}}',
    { argv: ['a', 'b'], env: { K: 'v' } },
  ],
])('pasted %s is understood', (text, server) => {
  expect(fromJson(text, [])).toMatchObject([server]);
});

test.each([
  ['npx shop', /not JSON/],
  ['{"command": "npx"}', /names no server/],
  ['{"a": {"command": "a"}, "Taken": {"command": "b"}}', /^Taken: There is already/],
  ['{"a": {"command": "a", "args": "b"}}', /^a: .*args/s],
  [`{"a": {"command": "a", "env": {"K": "\${input:key}"}}}`, /in place of \$\{input:key\}/],
  ['{"a": {"type": "sse", "url": "https://a.example/sse"}}', /older SSE/],
])('pasted %s is refused', (text, message) => {
  expect(() => fromJson(text, ['taken'])).toThrow(message);
});
