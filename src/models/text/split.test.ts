import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asText } from './lesson';
import { splitReply } from './split';

const tool = (name, ...keys) => ({
  name,
  description: '',
  parameters: { properties: Object.fromEntries(keys.map((key) => [key, { type: 'string' }])) },
});
const tools = [tool('read_file', 'path'), tool('write_file', 'path', 'content'), tool('edit_file'), tool('list_files')];
const request = { tools, isTool: (name) => tools.some((one) => name.endsWith(one.name)) || name === 'delete' };
const split = (text, ending = 'whole') => splitReply(text, request, ending);

const input = { path: 'a b.js', content: 'if (a < b) {\n  say("é &amp; \\d", `}`);\n}' };
const args = JSON.stringify(input);
const call = `{"name": "write_file", "arguments": ${args}}`;
const each = (write, separator = '') =>
  Object.entries(input)
    .map(([key, value]) => write(key, value))
    .join(separator);
const keywords = each((key, value) => `${key}=${JSON.stringify(value)}`, ', ');
const xml = `<function=write_file>\n${each((key, value) => `<parameter=${key}>\n${value}\n</parameter>\n`)}</function>`;

const tags = each((key, value) => `<${key}>\n${value}\n</${key}>\n`);

const WRITTEN = {
  Hermes: `<tool_call>\n${call}\n</tool_call>`,
  'Hermes with no closing tag': `<tool_call>${call}`,
  'Hermes short of a brace': `<tool_call>\n${call.slice(0, -1)}\n</tool_call>`,
  'Hermes with a brace too many': `<tool_call>${call}}</tool_call>`,
  'Hermes around a fence': `<tool_call>\n\`\`\`json\n${call}\n\`\`\`\n</tool_call>`,
  'Hermes inside a fence': `\`\`\`xml\n<tool_call>\n${call}\n</tool_call>\n\`\`\``,
  'Hermes with the arguments first': `<tool_call>{"arguments": ${args}, "name": "write_file"}</tool_call>`,
  'Hermes in single quotes': `<tool_call>{'name': 'write_file', 'arguments': {${each((key, value) => `'${key}': '${JSON.stringify(value).slice(1, -1)}',`)}}}</tool_call>`,
  'Qwen2.5-Coder': `<tools>\n${call}\n</tools>`,
  'Qwen3-Coder': `<tool_call>\n${xml}\n</tool_call>`,
  'Qwen3-Coder with no wrapper': xml,
  'Qwen3-Coder with values left open': `<tool_call>\n${xml.replaceAll('</parameter>\n', '')}\n</tool_call>`,
  Seed: `<seed:tool_call>\n${xml}\n</seed:tool_call>`,
  'Mistral 7B': `[TOOL_CALLS][${call}]`,
  'Mistral with a name first': `[TOOL_CALLS]write_file${args}`,
  'Mistral Small 3.2': `[TOOL_CALLS]write_file[CALL_ID]a1b2c3d4e[ARGS]${args}`,
  Devstral: `[TOOL_CALLS]write_file[ARGS]${args}`,
  'Llama 3.1': `<function=write_file>${args}</function>`,
  'Llama 3.3': `<|python_tag|>{"name": "write_file", "parameters": ${args}}<|eom_id|>`,
  'Llama 4': `<|python_start|>[write_file(${keywords})]<|python_end|>`,
  'Gemma 3': `\`\`\`tool_code\nprint(default_api.write_file(${keywords}))\n\`\`\``,
  'Gemma 3 with unnamed arguments': `\`\`\`tool_code\nwrite_file(${each((_, value) => `r'''${value}'''`, ', ')})\n\`\`\``,
  'Gemma 4': `<|tool_call>call:write_file{${each((key, value) => `${key}:<|"|>${value}<|"|>`, ',')}}<tool_call|>`,
  FunctionGemma: `<start_function_call>call:write_file{${each((key, value) => `${key}:<escape>${value}<escape>`, ',')}}<end_function_call>`,
  'GLM 4.7': `<tool_call>write_file${each((key, value) => `<arg_key>${key}</arg_key><arg_value>${value}</arg_value>`)}</tool_call>`,
  'GLM 4': `write_file\n${args}`,
  'gpt-oss': `<|channel|>commentary to=write_file <|constrain|>json<|message|>${args}<|call|>`,
  'gpt-oss with the recipient first': `<|start|>assistant to=write_file<|channel|>commentary json<|message|>${args}`,
  'DeepSeek R1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>write_file\n\`\`\`json\n${args}\n\`\`\`<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek 3.1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>write_file<｜tool▁sep｜>${args}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  'DeepSeek 3.2': `<｜DSML｜function_calls>\n<｜DSML｜invoke name="write_file">\n${each((key, value) => `<｜DSML｜parameter name="${key}" string="true">${value}</｜DSML｜parameter>\n`)}</｜DSML｜invoke>\n</｜DSML｜function_calls>`,
  MiniMax: `<minimax:tool_call>\n<invoke name="write_file">\n${each((key, value) => `<parameter name="${key}">${value}</parameter>\n`)}</invoke>\n</minimax:tool_call>`,
  Kimi: `<|tool_calls_section_begin|><|tool_call_begin|>write_file:0<|tool_call_argument_begin|>${args}<|tool_call_end|><|tool_calls_section_end|>`,
  Granite: `<|tool_call|>[${call}]`,
  Phi: `functools[${call}]`,
  LFM: `<|tool_call_start|>[write_file(${keywords})]<|tool_call_end|>`,
  'LM Studio': `[TOOL_REQUEST]\n${call}\n[END_TOOL_REQUEST]`,
  'Qwen3-Coder with values closed by their names': `<function=write_file>\n${each((key, value) => `<parameter=${key}>\n${value}\n</${key}>\n`)}</function>`,
  'Qwen3-Coder with closing tags twice': xml.replaceAll('</parameter>', '</parameter>\n</parameter>'),
  'Qwen3-Coder short of brackets': `<tool_call>\n${xml.replace(/(=\w+)>/g, '$1')}\n</tool_call>`,
  'Qwen3-Coder with plain tags': `<function=write_file>\n${tags}</function>`,
  'Qwen2.5-Coder with a tag of its own': `\`\`\`xml\n<response>\n${call}\n</response>\n\`\`\``,
  'Qwen2.5-Coder with a name tag': `<function_call>\n<name>write_file</name>\n<arguments>${args}</arguments>\n</function_call>`,
  'Qwen-Agent': `✿FUNCTION✿: write_file\n✿ARGS✿: ${args}`,
  'Devstral without its special tokens': `write_file${args}`,
  'Gemma 4 without its wrapper': `call:write_file{${each((key, value) => `${key}=<|"|>${value}<|"|>`, ',')}}`,
  'GLM without its opening tag': `write_file\n${each((key, value) => `<arg_key>${key}</arg_key>\n<arg_value>${value}</arg_value>\n`)}</tool_call>`,
  'gpt-oss without its special tokens': `assistantcommentary to=functions.write_file json${args}`,
  'DeepSeek 4 with other bars': `<||DSML||tool_calls>\n<||DSML||invoke name="write_file">\n${each((key, value) => `<||DSML||parameter name="${key}" string="true">${value}</||DSML||parameter>\n`)}</||DSML||invoke>\n</||DSML||tool_calls>`,
  'MiniMax with values on their own lines': `<invoke name='write_file'>\n${each((key, value) => `<parameter name='${key}'>\n${value}\n</parameter>\n`)}</invoke>`,
  MiniCPM: `<function name="write_file">${each((key, value) => `<param name="${key}"><![CDATA[${value}]]></param>`)}</function>`,
  Apertus: `<|tools_prefix|>[{"write_file": ${args}}]<|tools_suffix|>`,
  InternLM: `<|action_start|><|plugin|>\n${call}<|action_end|>`,
  'a tag for the tool': `<write_file>\n${tags}</write_file>`,
  'a tag with attributes': `<write_file path="${input.path}">\n${input.content}\n</write_file>`,
  ReAct: `Action: write_file\nAction Input: ${args}`,
  'a function of one object': `write_file(${args})`,
  'JSON with comments': `<tool_call>{ // a new file\n${call.slice(1)}</tool_call>`,
  'bare JSON': call,
  "JSON in OpenAI's shape": `{"tool_calls": [{"type": "function", "function": ${call}}]}`,
  'flat JSON': JSON.stringify({ tool: 'write_file', ...input }),
  'fenced JSON': `\`\`\`json\n${JSON.stringify(JSON.parse(call), null, 2)}\n\`\`\``,
  'a Python list': `[write_file(${keywords})]`,
};
const expected = { name: 'write_file', arguments: input };

test.each(Object.entries(WRITTEN))('a call is read, alone, after prose and twice over: %s', (_, written) => {
  expect(split(written)).toEqual({ text: '', thinking: '', calls: [expected] });
  expect(split(`It looks like a new file would help.\n\n${written}\n`)).toMatchObject({
    text: 'It looks like a new file would help.',
    calls: [expected],
  });
  expect(split(`${written}\n${written}`)).toMatchObject({ text: '', calls: [expected, expected] });
});

test.each(Object.entries(WRITTEN))(
  'a call that is cut off anywhere is whole or absent, and its arguments never show: %s',
  (_, written) => {
    for (let end = 0; end < written.length; end++) {
      for (const ending of ['streaming', 'cut', 'whole']) {
        const { calls, text } = split(`On it.\n${written.slice(0, end)}`, ending);
        expect(calls, `${ending}: ${written.slice(0, end)}`).toEqual(calls.length ? [expected] : []);
        if (ending === 'streaming') expect(text).not.toContain('say(');
      }
    }
  },
);

test.each(Object.entries(WRITTEN))('a call in thinking or in an example never runs: %s', (_, written) => {
  expect(split(`<think>\n${written}\n</think>\nNo need.`)).toEqual({ text: 'No need.', thinking: written, calls: [] });
  expect(split(`${written}\n</think>\nNo need.`)).toMatchObject({ text: 'No need.', calls: [] });
  expect(split(`[THINK]${written}`).calls).toEqual([]);
  expect(split(`A request looks like this:\n\n${written}`)).toMatchObject({
    text: expect.stringContaining('say('),
    calls: [],
  });
});

test.each([
  `Write \`<tool_call>${call.replaceAll('`', '')}</tool_call>\` to make a file.`,
  `Models write <tool_call>${call}</tool_call> when they want a file.`,
  'Calls go inside a <tool_call> tag, and thoughts in a <think> tag.',
  'It only looks for "<think>" at the start. Trim the reply first.',
  'It only looks for "</think>" at the end. Trim the reply first.',
  'Qwen puts it between <think> and </think> before the answer.',
  'Two tags matter: <think>, which opens it, and **</think>**, which closes it.',
  'The reply is "<think>...</think>Hello", so strip that.',
  'Two things:\n- <thinking> tags are dropped\n- the rest is kept',
  'The cause is simple.\n<think> tags are never stripped.',
  '它只检查<think>标签。先去掉空格。',
  `> ${WRITTEN['Hermes with no closing tag']}`,
  `\`\`\`json\n${call}\n\`\`\`\nThat would make the file.`,
  `You could send:\n\`\`\`json\n${call}\n\`\`\``,
  `\`\`\`js\nconst reply =\n${call}\n\`\`\``,
  `\`\`\`python\nwrite_file(${keywords})\n\`\`\``,
  '```json\n{"name": "read_file", "version": "1.0.0"}\n```',
  '{"name": "Ada", "arguments": {"path": "x"}}',
  '{"name": "read_file", "parameters": {"type": "object", "properties": {}}}',
  'READ: the manual before you start',
  `You asked for an example. Here it is:\n${call}`,
  `${call}\n\nDo you want me to apply it?`,
  'EDIT: I was wrong about that.',
  'The grammar is:\n```\nREAD: notes.txt\nand so on\n```',
  'read_file(path) returns the text.',
  'Its signature:\nread_file(path)',
  'Add this target:\n```xml\n<delete file="a.js"/>\n```',
  'Add this block:\n\ndelete { path: "a.js" }',
  'Use the <read_file> tag for that.',
  'Action: read_file is the next step.',
  '[a link](https://example.com) and {braces',
])('prose stays prose: %s', (text) => {
  expect(split(text)).toEqual({ text, thinking: '', calls: [] });
});

test.each([
  ['READ: `my notes.txt`', 'read_file', { path: 'my notes.txt' }],
  ['EDIT: a.js | a || b | a ?? b', 'edit_file', { path: 'a.js', old_content: 'a || b', new_content: 'a ?? b' }],
  ['EDIT: a.js|old|new\r\n', 'edit_file', { path: 'a.js', old_content: 'old', new_content: 'new' }],
  ['EDIT: a.js | gone |', 'edit_file', { path: 'a.js', old_content: 'gone', new_content: '' }],
  ['EDIT: a.ts | A | B | A | C', 'edit_file', { path: 'a.ts' }],
  ['<tool_call>list_files</tool_call>', 'list_files', {}],
  ['Let me look. <read_file>a.js</read_file>', 'read_file', { path: 'a.js' }],
  ['<read_file path="a.js" />', 'read_file', { path: 'a.js' }],
  ['<write_file path="a">\n<p>{}</p>\n</write_file>', 'write_file', { path: 'a', content: '<p>{}</p>' }],
  ['<function=read_file>\r\n<parameter=path>\r\na.js\r\n</parameter>\r\n</function>', 'read_file', { path: 'a.js' }],
  ['Action: read_file\nAction Input: a.js\nObservation: made up\nREAD: b.js', 'read_file', { path: 'a.js' }],
  ['read_file("a.js")', 'read_file', { path: 'a.js' }],
  ['Okay\n{"name": "read_file", "arguments": {"path": "a"}}', 'read_file', { path: 'a' }],
  ["I'll look for an example:\n<tool_call>list_files</tool_call>", 'list_files', {}],
  ['Let me check the usual places, e.g. here.\nREAD: a.js', 'read_file', { path: 'a.js' }],
  ['<tool_call>\n<function=list_files>\n</function>\n</tool_call>', 'list_files', {}],
  ['I will look: {"name": "read_file", "arguments": {"path": "a"}}', 'read_file', { path: 'a' }],
  ['<tool_call>{"name": "read_file", "arguments": {"path": "a\\d\n"}}</tool_call>', 'read_file', { path: 'a\\d\n' }],
])('%s is a call', (text, name, input) => {
  expect(split(text).calls).toEqual([{ name, arguments: input }]);
});

test('a line that the token limit cut is no call', () => {
  expect(split('EDIT: a.js | beta | gam', 'cut')).toMatchObject({ calls: [], unfinished: '' });
});

test('a malformed call keeps its name and its text, so that the model can be told', () => {
  const broken = '{"name": "write_file", "arguments": {"content": "say("hi")"}}';
  expect(split(`<tool_call>${broken}</tool_call>`).calls).toEqual([{ name: 'write_file', arguments: broken }]);
  expect(split(`\`\`\`json\n${broken}\n\`\`\``).calls).toEqual([{ name: 'write_file', arguments: broken }]);
});

test('a value that holds tags like those around it is never cut short', () => {
  const content = '<parameter=path>\nx\n</parameter>\n<parameter=content>\ny';
  const { calls } = split(xml.replace(input.content, content));
  expect(calls).toEqual([{ name: 'write_file', arguments: expect.any(String) }]);
});

test('results that the model makes up are dropped, with all that follows from them', () => {
  expect(split(`${WRITTEN.Hermes}\n<tool_response>ok</tool_response>\nDone!\n${WRITTEN.Hermes}`)).toMatchObject({
    text: '',
    calls: [expected],
  });
});

test('without tools, calls are left in the text and thinking is still split off', () => {
  expect(splitReply(`<think>Hm.</think>${call}`, { ...request, tools: [] }, 'whole')).toEqual({
    text: call,
    thinking: 'Hm.',
    calls: [],
  });
});

test('any content survives the taught format and the Hermes format', () => {
  const scraps = [
    '</parameter>',
    '<think>',
    '</think>',
    '</tool_call>',
    '<tool_call>',
    '```',
    '\n',
    '\r\n',
    '"',
    '\\',
    '}',
    '\nREAD: a.js\n',
    '😀',
  ];
  const contents = fc.array(fc.oneof(fc.string(), fc.constantFrom(...scraps))).map((parts) => parts.join(''));
  fc.assert(
    fc.property(contents, (content) => {
      const one = { name: 'write_file', arguments: { path: 'a', content } };
      expect(split(`<tool_call>${JSON.stringify(one)}</tool_call>`).calls).toEqual([one]);
      fc.pre(!/<\/parameter>\s*<\/tool_call>|(^|\n)<\/parameter>$/.test(content));
      const { messages } = asText({
        ...request,
        system: '',
        messages: [{ role: 'assistant', text: '', calls: [one] }],
      });
      expect(split(messages[0].text).calls).toEqual([one]);
    }),
    { numRuns: 500 },
  );
});

test('the tags that end a call may stand in a value that is closed', () => {
  const content = 'A call ends in\n</function>\n</tool_call>\nand then stops.';
  const text = `<tool_call>\n<function=write_file>\n<parameter=content>\n${content}\n</parameter>\n</function>\n</tool_call>`;
  expect(split(text).calls.map((made) => made.arguments)).toEqual([{ content }]);
});

test.each([
  ['<think>It ends at "</think>", I guess.</think>Yes.', 'It ends at "</think>", I guess.', 'Yes.'],
  ['Let me see. <think>\nHm.\n</think>Yes.', 'Hm.', 'Let me see. Yes.'],
  ['<think>It is *so*</think>**Yes.**', 'It is *so*', '**Yes.**'],
  ['Hm.</think>Strip "<think>" first.', 'Hm.', 'Strip "<think>" first.'],
])('thinking is told from a quoted tag in %j', (written, thinking, text) => {
  expect(split(written)).toMatchObject({ thinking, text });
});

test('a reply of countless braces is not searched for calls brace by brace, and its marked call still runs', () => {
  const one = { name: 'write_file', arguments: { path: 'a', content: 'b' } };
  const braces = '{\n'.repeat(50_000);
  expect(split(`${braces}.\n<tool_call>${JSON.stringify(one)}</tool_call>`).calls).toEqual([one]);
  expect(split(`${braces}.\n${JSON.stringify(one)}`).calls).toEqual([]);
});
