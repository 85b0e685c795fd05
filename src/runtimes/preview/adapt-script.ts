// Fits a script to a frame that has no address: its imports, its `location`, and a guard in each loop. Lines stay.
import { type AnyNode, type Literal, parse } from 'acorn';
import { ancestor } from 'acorn-walk';
import { HOOKS } from './protocol';
import { type Splice, splice } from './splice';

export type Adapted = { code: string; imports: string[] };

const RANK = { closeCall: 0, closeBlock: 1, openBlock: 2, openCall: 3, replace: 4 };

/** With `?.`, since a function's text may be run again in a worker. */
const GUARD = `globalThis.${HOOKS}?.turn();`;

/** A script that does not parse is left for the browser to report. `handler` is an attribute such as `onclick`. */
export function adaptScript(source: string, url: string, kind: 'script' | 'module' | 'handler'): Adapted {
  const splices: Splice[] = [];
  const imports: string[] = [];
  const quotedUrl = JSON.stringify(url);
  const replace = (start: number, end: number, text: string) => splices.push({ start, end, text, rank: RANK.replace });

  function wrap({ start, end }: AnyNode, hook: string, lead = ' '): void {
    splices.push({ start, text: `${lead}${HOOKS}.${hook}(`, rank: RANK.openCall });
    splices.push({ start: end, text: ')', rank: RANK.closeCall });
  }

  function guard({ body }: { body: AnyNode }): void {
    splices.push({ start: body.start, text: `{${GUARD}`, rank: RANK.openBlock });
    splices.push({ start: body.end, text: '}', rank: RANK.closeBlock });
  }

  function importing({ source: specifier }: { source?: Literal | null }): void {
    if (!specifier) return;
    const written = String(specifier.value);
    const absolute = /^\.{0,2}\//.test(written) ? (URL.parse(written, url)?.href ?? written) : written;
    imports.push(absolute);
    replace(specifier.start, specifier.end, JSON.stringify(absolute));
  }

  function locating(node: AnyNode, _state: unknown, ancestors: AnyNode[]): void {
    const name = node.type === 'MemberExpression' && !node.computed ? node.property : node;
    if (name.type !== 'Identifier' || name.name !== 'location') return;
    const parent = ancestors.at(-2);
    if (isOnlyRead(node, ancestors) && !source.slice(node.start, node.end).includes('?.')) {
      wrap(node, 'seen', parent?.type === 'Property' && parent.shorthand ? 'location: ' : ' ');
    } else if (parent?.type === 'AssignmentExpression' && node.type === 'MemberExpression') {
      if (node.object.type === 'Identifier') wrap(node.object, 'owner');
    }
  }

  const sourceType = kind === 'module' ? 'module' : 'script';
  let program: AnyNode;
  try {
    program = parse(source, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: kind === 'handler' });
  } catch {
    return { code: source, imports };
  }
  ancestor(program, {
    ...{ ForStatement: guard, ForInStatement: guard, ForOfStatement: guard },
    ...{ WhileStatement: guard, DoWhileStatement: guard },
    ...{ ImportDeclaration: importing, ExportAllDeclaration: importing, ExportNamedDeclaration: importing },
    ...{ Identifier: locating, MemberExpression: locating },
    ImportExpression({ start }) {
      replace(start, start + 'import'.length, `${HOOKS}.importerAt(${quotedUrl})`);
    },
    MetaProperty({ start, end, meta }) {
      if (meta.name === 'import') replace(start, end, `${HOOKS}.metaOf(${quotedUrl})`);
    },
  });
  return { code: splice(source, splices), imports };
}

/** Whether a call that returns the same value can stand in the node's place. `ancestors` end with the node. */
function isOnlyRead(node: AnyNode, ancestors: AnyNode[]): boolean {
  if (ancestors.some((above) => above.type === 'NewExpression' && above.callee.start === node.start)) return false;
  const parent = ancestors.at(-2);
  switch (parent?.type) {
    case 'AssignmentExpression':
    case 'AssignmentPattern':
    case 'ForInStatement':
    case 'ForOfStatement':
      return parent.left !== node;
    case 'CallExpression':
      return parent.callee !== node;
    case 'UnaryExpression':
      return parent.operator !== 'delete';
    default:
      return !/^(UpdateExpression|TaggedTemplateExpression|ArrayPattern|ObjectPattern|RestElement)$/.test(
        parent?.type ?? '',
      );
  }
}

/** Stack traces then name the script by `url`. */
export const named = (code: string, url: string): string => `${code}\n//# sourceURL=${url.replace(/['"\s]/g, escape)}`;
