// Accepts a call's arguments as models really send them, ahead of validation. It never invents or repairs a value.

import { Failure, messageOf } from '../core/failure';
import { shellWord } from '../core/shell-word';
import type { JsonSchema } from '../core/tool';

type Arguments = Record<string, unknown>;

const PATH = 'path file filepath filename targetfile absolutepath relativepath relativeworkspacepath notebookpath';
export const FOLDER_NAMES =
  'dir directory folder dirpath directorypath targetdirectory cwd workdir workingdir workingdirectory basedir basepath';
const OLD = 'oldcontent oldstring oldstr oldtext old search searchtext find original';
const NEW = 'newcontent newstring newstr newtext new replace replacement replacetext';

/** For a property of ours, what other agents call it. All in normal form. */
const OTHER_NAMES = new Map(
  Object.entries({
    path: `${PATH} ${FOLDER_NAMES} paths files filepaths`,
    file: PATH,
    files: `paths filepaths ${PATH}`,
    program: `script entry ${PATH}`,
    content: 'contents text filetext filecontent filecontents body data code newcontent',
    oldcontent: OLD,
    oldstring: OLD,
    newcontent: `${NEW} content inserttext`,
    edits: 'replacements changes',
    patch: 'input diff patchtext',
    newstring: NEW,
    replaceall: 'all global allowmultiple replacealloccurrences',
    occurrence: 'nth occurrenceindex',
    linestart: 'startline start fromline firstline from line offset startlineoneindexed',
    lineend: 'endline end toline lastline to endlineoneindexedinclusive',
    insertline: 'position insertat insertafter insertbefore',
    line: 'linenumber lineno',
    from: `source src sourcepath oldpath frompath oldname ${PATH}`,
    to: 'destination dest dst target destinationpath targetpath newpath topath newname',
    recursive: 'recurse recursively',
    pattern: 'query regex regexp search searchpattern glob globpattern filepattern text name',
    glob: 'include includepattern filepattern globpattern',
    ignorecase: 'i caseinsensitive insensitive',
    literal: 'fixedstrings fixed',
    context: 'c contextlines',
    language: 'lang',
    rewrite: 'replacement replace',
    query: 'q search searchterm text pattern question',
    question: 'query q topic',
    limit: 'count max maxresults n',
    count: 'limit n maxcount number',
    command: 'cmd script commandline shellcommand',
    isbackground: 'background runinbackground',
    timeout: 'timeoutseconds',
    explanation: 'description reason justification',
    description: 'explanation reason instruction instructions summary',
    id: 'terminalid shellid bashid jobid',
    message: 'msg m commitmessage',
    name: 'branch branchname',
    staged: 'cached',
    ref: 'revision rev commit',
    url: 'uri link href',
    expression: 'expr code',
    args: 'arguments argv',
    steps: 'plan todos items',
    set: 'name toolset group',
  }).map(([name, others]) => [name, others.split(' ')]),
);

const RANGE = /(\d+)\D+?(-1|\d+)/;

const normal = (name: string) => name.replace(/[^a-z0-9]/gi, '').toLowerCase();

/** Removes from `input` the first argument that has one of these names, which are in normal form, and returns it. */
export function takeArgument(input: Arguments, names: string): unknown {
  const key = Object.keys(input).find((one) => names.split(' ').includes(normal(one)));
  if (key === undefined) return undefined;
  const value = input[key];
  delete input[key];
  return value;
}

export const isRecord = (value: unknown): value is Arguments =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const typesOf = (schema: JsonSchema): string[] => [
  ...[schema.type ?? []].flat(),
  ...[schema.anyOf, schema.oneOf].flat().filter(isRecord).flatMap(typesOf),
];

/** `raw` is an object, or its JSON (perhaps encoded twice), or nothing. Arguments that are not known are passed on. */
export function tolerate(raw: unknown, schema: JsonSchema): Arguments {
  const properties = new Map(Object.entries(schema.properties ?? {}));
  const isAbsent = (name: string, value: unknown) =>
    value === undefined || (value === null && !typesOf(properties.get(name) ?? {}).includes('null'));
  const sent = Object.entries(unwrapped(parsed(raw), schema));
  const given = new Map(sent.filter(([name, value]) => !isAbsent(name, value)));

  /** One whose value does not have the `form` stays, so that the model is told that it was ignored. */
  const take = (names: readonly string[], form = /^/) => {
    const strangers = [...given.keys()].filter(
      (key) => !properties.has(key) && form.test(JSON.stringify(given.get(key))),
    );
    const key = names.flatMap((name) => strangers.filter((one) => normal(one) === name))[0] ?? '';
    const value = given.get(key);
    given.delete(key);
    return value;
  };
  for (const namesFor of [(name: string) => [name], (name: string) => OTHER_NAMES.get(name) ?? []]) {
    for (const name of properties.keys()) {
      const value = given.has(name) ? undefined : take(namesFor(normal(name)));
      if (value !== undefined) given.set(name, value);
    }
  }
  if (properties.has('line_start') && properties.has('line_end') && !given.has('line_end')) {
    const range = String(take(['viewrange', 'range', 'lines', 'linerange'], RANGE)).match(RANGE);
    const limit = Number(take(['limit', 'count', 'numlines', 'maxlines', 'head'], /^"?\d+"?$/));
    if (range) given.set('line_start', range[1]).set('line_end', range[2]);
    else if (limit > 0) given.set('line_end', (Number(given.get('line_start')) || 1) + limit - 1);
  }
  if (properties.has('context') && properties.has('pattern') && !given.has('context')) {
    const sides = [take(['a', 'after', 'aftercontext']), take(['b', 'before', 'beforecontext'])];
    const lines = Math.max(...sides.map((side) => Number(side) || 0));
    if (lines) given.set('context', lines);
  }
  if (properties.get('timeout')?.description === 'seconds' && isMilliseconds(Number(given.get('timeout')))) {
    given.set('timeout', Math.ceil(Number(given.get('timeout')) / 1000));
  }
  if (properties.has('timeout') && !given.has('timeout')) {
    const milliseconds = Number(take(['timeoutms']));
    if (milliseconds > 0) given.set('timeout', Math.ceil(milliseconds / 1000));
  }

  for (const [name, value] of given) {
    const property = properties.get(name);
    if (!property) continue;
    const meansNothing = typeof value === 'string' && /^(null|none|undefined|)$/i.test(value.trim());
    const isText = !property.enum && (typesOf(property).includes('string') || !typesOf(property).length);
    if (meansNothing && !isText && !schema.required?.includes(name)) given.delete(name);
    else given.set(name, coerced(value, property, name, String(given.get('path') ?? '')));
  }
  return Object.fromEntries(given);
}

/** Whole thousands, or more than the longest limit of an hour, unless that is a number of whole hours. */
const isMilliseconds = (timeout: number) =>
  timeout >= 1000 && (timeout % 1000 === 0 || (timeout > 3600 && timeout % 3600 > 0));

function parsed(raw: unknown): Arguments {
  let value = raw;
  for (let depth = 0; depth < 3 && typeof value === 'string'; depth++) {
    if (value.trimStart().startsWith('*** Begin Patch')) return { patch: value };
    try {
      value = value.trim() ? JSON.parse(withEscapedBreaks(value)) : undefined;
    } catch (error) {
      const fault = /^[^{]*</.test(String(value))
        ? 'The tags of the call are not well-formed: each value needs its opening and its closing tag, once'
        : `The arguments are not valid JSON (${messageOf(error)})`;
      throw new Failure('invalid', `${fault}. Send the whole call again.`);
    }
  }
  if (Array.isArray(value) && value.length <= 1) value = value[0];
  if (isRecord(value)) return value;
  if (value === undefined || value === null) return {};
  throw new Failure('invalid', 'The arguments must be one JSON object, with a name for each argument.');
}

/** A raw line break or tab inside a JSON string can mean only itself. */
function withEscapedBreaks(json: string): string {
  let inString = false;
  return json.replace(/\\.|["\n\r\t]/gs, (token) => {
    if (token === '"') inString = !inString;
    return inString && token < ' ' ? JSON.stringify(token).slice(1, -1) : token;
  });
}

/** Takes `{"arguments": {…}}` for what it holds. */
function unwrapped(given: Arguments, { properties = {} }: JsonSchema): Arguments {
  const [only, another] = Object.entries(given);
  if (!only || another || !schemaLacks(properties, only[0])) return given;
  const inner = jsonIn(only[1]);
  return /^(arguments|args|parameters|params|input)$/.test(only[0]) && isRecord(inner) ? inner : given;
}

const schemaLacks = (properties: object, name: string) =>
  Object.keys(properties).length > 0 && !Object.hasOwn(properties, name);

function jsonIn(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** A value that cannot be read as its type is left for validation to name. */
function coerced(value: unknown, schema: JsonSchema, name = '', path = ''): unknown {
  const types = typesOf(schema);
  const word = typeof value === 'string' ? value.trim().toLowerCase() : value;
  if (schema.enum && !schema.enum.includes(value)) {
    return schema.enum.find((one) => String(one).toLowerCase() === String(word)) ?? value;
  }
  const kind = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
  if (kind !== 'array' && kind !== 'object' && (types.includes(kind) || !types.length)) return value;
  if (types.includes('number') || types.includes('integer')) {
    if (/^[-+]?\d+(\.\d+)?$/.test(String(word))) return Number(word);
  }
  if (types.includes('boolean') && /^(true|false|yes|no|1|0)$/.test(String(word))) return /^[ty1]/.test(String(word));
  const inner = jsonIn(value);
  if (types.includes('object') && isRecord(inner)) {
    if (schema.properties?.old_content) return tolerate(inner, schema);
    const within = ([key, one]: [string, unknown]) => [key, coerced(one, schema.properties?.[key] ?? {})];
    return Object.fromEntries(Object.entries(inner).map(within));
  }
  if (types.includes('array')) {
    if (Array.isArray(inner)) return inner.map((item) => coerced(item, schema.items ?? {}));
    return /^\s*\[\s*["'{]/.test(String(value)) ? value : [coerced(value, schema.items ?? {})];
  }
  return types.includes('string') ? asText(value, name, path) : value;
}

function asText(value: unknown, name: string, path: string): unknown {
  // 1.50 has already lost its zero, and a huge number its last digits.
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return value;
  if (typeof value !== 'object') return String(value);
  const words = Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;
  // In any other file, a list of strings may as well be meant as lines.
  if (name === 'content') return words && !/\.json\w?$/i.test(path) ? value : `${JSON.stringify(value, null, 2)}\n`;
  if (words?.length === 1) return words[0];
  return name === 'command' && words ? words.map(shellWord).join(' ') : value;
}
