// Reads what a model wrote as files and orders. Small models keep to the taught form only roughly.
import { linesOf, textOf } from '../../core/direct/excerpt';
import { isProseFile, pathsIn } from '../../core/direct/wish';
import { nameOf } from '../../core/path';
import { toLf } from '../../core/text/lines';

/** `path` is as the model wrote it. It is `certain` if it stood by itself, and not in a sentence. */
export type Written = { path?: string; certain: boolean; text: string };

export type Order =
  | { kind: 'delete' | 'read'; path: string }
  | { kind: 'move'; from: string; to: string }
  | { kind: 'run'; command: string };

/** `open`: the last fence was not closed. `afterword` is the prose below the last fence. */
export type Reading = { files: Written[]; orders: Order[]; open: boolean; afterword: string };

const FENCE = /^\s*(`{3,}|~{3,})\s*([^`]*)$/;
const SHELL = /^(bash|sh|shell|zsh|console|terminal)\b/;
const WORD = '[`"\']?([^\\s`"\']+)[`"\']?';
const DELETE = new RegExp(`^(?:DELETE:?|Delete:?|(?:git )?rm(?: -\\w+)*) +${WORD}$`);
const READ = new RegExp(`^(?:READ:?|cat) +${WORD}$`);
const MOVE = new RegExp(`^(?:MOVE:?|RENAME:?|(?:git )?mv) +${WORD} +(?:(?:to|TO|->|=>|→) +)?${WORD}$`);

/** `known` are the paths that were shown, which may have any form. */
export function readReply(reply: string, known: readonly string[]): Reading {
  const lines = linesOf(toLf(reply));
  const reading: Reading = { files: [], orders: [], open: false, afterword: '' };
  let prose: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [, fence, info = ''] = FENCE.exec(line) ?? [];
    if (!fence) {
      const order = orderOn(line);
      if (order) reading.orders.push(order);
      if (line.trim()) prose.push(line);
      continue;
    }
    // A fence that is opened again below the path was only begun too early.
    if (pathAlone(lines[at + 1] ?? '', known) && FENCE.exec(lines[at + 2] ?? '')?.[2]) continue;
    const above = prose.at(-1) ?? '';
    const alone = pathAlone(above, known) ?? pathAlone(info.replace(/^\w+[ :]+(\w+=)?/, ''), known);
    const end = closingOf(lines, at, fence, isProseFile(alone ?? '') || /^(md|markdown)/.test(info));
    const body = lines.slice(at + 1, end);
    const orders = body.flatMap((one) => orderOn(one) ?? []);
    const isOrders = orders.length > 0 && body.every((one) => orderOn(one) || /^\s*(mkdir |#|$)/.test(one));
    if (isOrders && !(alone && /\.(sh|bash)$/.test(alone))) reading.orders.push(...orders);
    else if (alone || !SHELL.test(info)) reading.files.push(...filesIn(body, alone, above, known));
    reading.open = end === lines.length;
    prose = [];
    at = end;
  }
  const unfenced =
    !reading.files.length && !reading.orders.length && lines.length > 1 && pathAlone(lines[0] ?? '', known);
  if (unfenced)
    reading.files.push({ path: unfenced, certain: false, text: textOf(lines.slice(1)).replace(/^\n+/, '') });
  return { ...reading, afterword: unfenced ? '' : prose.join('\n') };
}

/** In Markdown, a fence that names a language opens one of the file's own. */
function closingOf(lines: readonly string[], opening: number, fence: string, nests: boolean): number {
  let depth = 0;
  for (let at = opening + 1; at < lines.length; at++) {
    const [, marks = '', info] = FENCE.exec(lines[at] ?? '') ?? [];
    if (!marks.startsWith(fence)) continue;
    if (info) depth += nests ? 1 : 0;
    else if (depth-- === 0) return at;
  }
  return lines.length;
}

/** The path may also be the fence's first line, bare or as a comment. */
function filesIn(body: string[], alone: string | undefined, above: string, known: readonly string[]): Written[] {
  const first = pathAlone((body[0] ?? '').replace(/^\s*(\/\/|#|<!--|\/\*)|(-->|\*\/)\s*$/g, ''), known);
  const isLabel =
    first &&
    (alone ? nameOf(first) === nameOf(alone) : known.includes(first) || /^\s*(\/\/|#|<!--|\/\*)/.test(body[0] ?? ''));
  const text = textOf(isLabel ? body.slice(1) : body);
  const path = alone ?? (isLabel ? first : undefined);
  if (path) return [{ path, certain: true, text }];
  const named = pathsIn(above).findLast((one) => known.some((shown) => nameOf(shown) === nameOf(one)));
  return [{ path: named, certain: false, text }];
}

/** The path on a line that holds nothing else but Markdown's marks and a label. */
function pathAlone(line: string, known: readonly string[]): string | undefined {
  const bare = line
    .slice(0, 400)
    .replace(/^\s*(#+|[-*]|\d+\.) |\*\*|[`"]/g, '')
    .replace(/(\s*\([^()]*\))*:?\s*$/, '')
    .replace(/^\s*((new |updated )?file(name)?|path|updated?|create|new|change|edit|write):? +/i, '')
    .trim()
    .replace(/^\.\//, '');
  return known.includes(bare) || (pathsIn(bare)[0] === bare && !bare.endsWith('/')) ? bare : undefined;
}

function orderOn(line: string): Order | undefined {
  const text = line
    .trim()
    .replace(/^([-*$]|\d+\.) |\*\*/g, '')
    .replace(/^`(.*)`$/, '$1');
  const [, from, to] = MOVE.exec(text) ?? [];
  if (from && to) return { kind: 'move', from, to };
  const deleted = DELETE.exec(text)?.[1]?.replace(/\.$/, '') ?? /^(\S+) \(deleted?\)$/i.exec(text)?.[1];
  if (deleted) return { kind: 'delete', path: deleted };
  const read = READ.exec(text)?.[1];
  if (read) return { kind: 'read', path: read };
  const command = /^RUN:? +`?(.+?)`?$/.exec(text)?.[1];
  return command ? { kind: 'run', command } : undefined;
}
