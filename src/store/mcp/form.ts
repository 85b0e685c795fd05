// An MCP server as the person types it.
import { Failure } from '../../core/failure';
import type { McpServer, Reach } from '../../runtimes/mcp/server';
import { parseAddress } from '../../runtimes/web/address';

/** `headers` has one `Name: value` to a line, and `env` one `NAME=value`. Only the fields of its `kind` count. */
export type ServerForm = {
  name: string;
  kind: 'address' | 'program';
  url: string;
  headers: string;
  command: string;
  env: string;
};

export const EMPTY_FORM: ServerForm = { name: '', kind: 'address', url: '', headers: '', command: '', env: '' };

export const LONGEST_NAME = 24;

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/** As `wordsOf` reads it. A backslash is an ordinary character, as in a path on Windows. */
export const commandOf = (argv: readonly string[]): string =>
  argv.map((word) => (/^[^\s"']+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(' ');

const linesOf = (values: Record<string, string>, between: string) =>
  Object.entries(values)
    .map((pair) => pair.join(between))
    .join('\n');

export function toForm(server: McpServer): ServerForm {
  const form = { ...EMPTY_FORM, name: server.name };
  return 'argv' in server
    ? { ...form, kind: 'program', command: commandOf(server.argv), env: linesOf(server.env, '=') }
    : { ...form, url: server.url, headers: linesOf(server.headers, ': ') };
}

/** Fails with `invalid`, never repeating the value of a header or a variable. */
export function fromForm(form: ServerForm, takenNames: readonly string[]): Reach & { name: string } {
  const name = checkedName(form.name, takenNames);
  if (form.kind === 'program') return { name, argv: wordsOf(form.command), env: variablesOf(form.env) };
  return { name, headers: headersOf(form.headers), url: parseAddress(form.url).href };
}

export function checkedName(typed: string, takenNames: readonly string[]): string {
  const name = typed.trim().toLowerCase().replace(/\s+/g, '-');
  if (!/^[a-z][a-z\d-]*$/.test(name) || name.length > LONGEST_NAME) {
    throw new Failure(
      'invalid',
      `A name starts with a letter and has at most ${LONGEST_NAME} letters, digits and hyphens.`,
    );
  }
  if (takenNames.includes(name)) throw new Failure('invalid', `There is already a server named ${name}.`);
  return name;
}

export function headersOf(text: string): Record<string, string> {
  const headers = text.split('\n').flatMap((line, at) => {
    if (!line.trim()) return [];
    const [, header, value] = /^([\w!#$%&'*+.^`|~-]+) *:[ \t]*([ -~]+)$/.exec(line.trim()) ?? [];
    if (!header || !value) throw new Failure('invalid', `Line ${at + 1} of the headers is not Name: value, in ASCII.`);
    if (/^(cookie|host|origin|referer)$|^(sec|proxy)-/i.test(header)) {
      throw new Failure('invalid', `A web page cannot send the header ${header}. Remove it.`);
    }
    return [[header, value]];
  });
  return Object.fromEntries(headers);
}

function variablesOf(text: string): Record<string, string> {
  const variables = text.split('\n').flatMap((line, at) => {
    if (!line.trim()) return [];
    const [, name, value] = /^([\w.-]+)=(.*)$/.exec(line.trim()) ?? [];
    if (!name) throw new Failure('invalid', `Line ${at + 1} of the variables is not NAME=value.`);
    return [[name, value]];
  });
  return Object.fromEntries(variables);
}

export function wordsOf(command: string): string[] {
  if (command.replace(WORD, '').trim()) throw new Failure('invalid', 'A quote in the command is not closed.');
  const words = command.match(WORD);
  if (!words) throw new Failure('invalid', 'Enter the command that starts the server, such as npx -y PACKAGE.');
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
