// Writes docs/tools.md from the registry (`npm run docs`), and fails when that page is stale.
import { expect, test } from 'vitest';
import { MODES, modeAllows } from '../core/modes';
import { builtInSets } from '../testing/node-sets.js';

const cell = (text = '') => text.replaceAll('|', '\\|').replaceAll('\n', ' ');

function rowOf(registry, { name, description, example, aliases = [], parameters, accepts = parameters }) {
  // An argument with an empty schema is known only so that it can be refused.
  const usable = Object.entries(accepts.properties ?? {}).filter(([, schema]) => Object.keys(schema).length);
  const args = usable.map(([arg]) => `\`${arg}${accepts.required?.includes(arg) ? '' : '?'}\``);
  const modes = Object.keys(MODES).filter((mode) => modeAllows(mode, registry.find(name).spec));
  const where = modes.length === Object.keys(MODES).length ? 'All' : modes.map((mode) => MODES[mode].label).join(', ');
  const others = aliases.length ? ` Also answers to ${aliases.map((alias) => `\`${alias}\``).join(', ')}.` : '';
  return `| \`${name}\` | ${args.join(' ')} | ${cell(description)}${others} | ${where} | ${cell(example)} |`;
}

const sectionOf = (registry, { name, summary, tools }) => `## ${name}: ${summary}

| Tool | Arguments | What the model is told | Modes | Try asking |
|---|---|---|---|---|
${tools.map((tool) => rowOf(registry, tool)).join('\n')}
`;

const manualOf = ({ registry, sets }) => `# Tools

Generated from the registry by \`npm run docs\`. The names and arguments are public: later releases keep them working.
\`?\` marks an optional argument. [Using Lathe](using.md) covers modes, permissions and the limits on results.

A failure is \`{"success":false,"error":{"type","message","recoverable"}}\`, with any partial \`output\`. The types are
\`invalid\`, \`not_found\`, \`exists\`, \`too_large\`, \`conflict\`, \`permission\`, \`security\`, \`user_rejected\`, \`timeout\`,
\`cancelled\`, \`lost\` (an MCP call that may have been carried out) and \`unknown\`.

${sets
  .filter(({ tools }) => tools.length)
  .map((set) => sectionOf(registry, set))
  .join('\n')}`;

test('docs/tools.md is up to date', () => expect(manualOf(builtInSets())).toMatchFileSnapshot('../../docs/tools.md'));

test('every built-in tool has an example prompt', () => {
  expect(
    builtInSets()
      .sets.flatMap(({ tools }) => tools)
      .filter(({ example }) => !example),
  ).toEqual([]);
});

test('a name that is taken is refused with both origins, and is free again once its tool has gone', () => {
  const own = builtInSets().registry;
  const { tool } = own.find('functions.Read');
  expect(() => own.register(tool, 'plugins', '.lathe/tools/mine.js')).toThrow(/read_file.*mine\.js.*built in/);
  own.unregister('read_file');
  own.register(tool, 'plugins', '.lathe/tools/mine.js');
  expect(own.specs('plugins')).toMatchObject([{ name: 'read_file', origin: '.lathe/tools/mine.js' }]);
});
