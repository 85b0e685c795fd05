// What a reviewer could miss in a diff: hidden characters, files that run by themselves, and the browser's limits.
import { canMoveTo } from '../moves';
import { nameOf } from '../path';
import { chmodCommand, mayBeExecutable } from '../script';
import type { TextFile } from '../text/encoding';
import { toLf } from '../text/lines';
import type { Item } from './review';

const RUN_BY_THEMSELVES: readonly [RegExp, string][] = [
  [
    /(^|\/)(\.(github|gitea|forgejo)\/(workflows|actions)\/|\.circleci\/|\.buildkite\/|\.ci\/|(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines)\.ya?ml$|Jenkinsfile$)/i,
    'your CI runs this file',
  ],
  [/(^|\/)(\.husky\/|\.githooks\/|\.pre-commit-config\.ya?ml$|\.?lefthook\.ya?ml$)/i, 'git runs this as a hook'],
  [
    /(^|\/)(\.(vscode|zed)\/(tasks|launch|settings|mcp)\.json$|\.idea\/|\.devcontainer[/.])|\.code-workspace$/i,
    'your editor can run commands from this file',
  ],
  [/(^|\/)\.lathe\//i, 'Lathe loads tools and commands from this folder'],
  [/(^|\/)(\.envrc|\.?mise\.toml)$/i, 'your shell may run this file when you enter the folder'],
  [
    /(^|\/)(setup\.py|build\.rs|conftest\.py|\.pnpmfile\.cjs|\.yarnrc\.yml)$/i,
    'installs, builds or tests run this file',
  ],
];

const BIDIRECTIONAL = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;
// A joiner between emoji is part of the emoji.
const INVISIBLE =
  /(?![\t\n\r\f]|(?<=\p{Emoji}\ufe0f?)\u200d\p{Emoji})(?:[\p{Cc}\p{Cf}\u2028\u2029\u115f\u1160\u3164\uffa0]|[\u{e0100}-\u{e01ef}])/gu;

/** A side is null where there is no file, or it is not text. `added` is the text of the new lines. The runner `setsModes`. */
export function cautionsFor(
  item: Item,
  before: TextFile | null,
  after: TextFile | null,
  added: string,
  setsModes = false,
): string[] {
  const runs = RUN_BY_THEMSELVES.find(([names]) => names.test(item.path))?.[1];
  return [
    runs && item.after && `Runs by itself: ${runs}.`,
    changesScripts(item, before, after) && 'Runs by itself: package scripts change, and installs run some of them.',
    hiddenCharacters(added),
    before && after && formatChange(before, after),
    setsModes ? modeGain(item, after) : modeLoss(item, before, after),
  ].filter((caution) => typeof caution === 'string');
}

function changesScripts({ path }: Item, before: TextFile | null, after: TextFile | null): boolean {
  const scriptsOf = (file: TextFile | null) => {
    try {
      return JSON.stringify(JSON.parse(file?.text ?? '{}').scripts ?? {});
    } catch {
      return file?.text;
    }
  };
  return /^(package|composer)\.json$/.test(nameOf(path)) && after !== null && scriptsOf(before) !== scriptsOf(after);
}

function hiddenCharacters(added: string): string | undefined {
  const bidirectional = added.match(BIDIRECTIONAL);
  const found = bidirectional ?? added.match(INVISIBLE);
  if (!found) return undefined;
  const codeOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const codes = [...new Set(found)].slice(0, 5).map(codeOf).join(', ');
  return bidirectional
    ? `Adds invisible bidirectional characters (${codes}), which can make code read differently from how it runs.`
    : `Adds invisible characters (${codes}).`;
}

function formatChange(before: TextFile, after: TextFile): string | undefined {
  const encodingOf = ({ encoding, bom }: TextFile) => `${encoding}${bom ? ' with BOM' : ''}`;
  const endingsOf = ({ text }: TextFile) =>
    [/\r\n/.test(text) && 'CRLF', /(?<!\r)\n/.test(text) && 'LF', /\r(?!\n)/.test(text) && 'CR']
      .filter(Boolean)
      .join(' and ');
  const [from, to] = [endingsOf(before), endingsOf(after)];
  if (encodingOf(before) !== encodingOf(after))
    return `The encoding changes from ${encodingOf(before)} to ${encodingOf(after)}.`;
  if (before.text === after.text) return undefined;
  if (toLf(before.text) === toLf(after.text)) return `Only line endings change, from ${from} to ${to}.`;
  if (from && to && from !== to) return `Line endings change from ${from} to ${to}.`;
  return before.text.replace(/\s+/g, '') === after.text.replace(/\s+/g, '') ? 'Only whitespace changes.' : undefined;
}

const modeGain = (item: Item, after: TextFile | null) =>
  !item.before && /^#! ?\//.test(after?.text ?? '') && 'This new script will be executable.';

/** The browser cannot see a file's mode, so a script is known by its first line or its name. */
function modeLoss(item: Item, before: TextFile | null, after: TextFile | null): string | undefined {
  if (!mayBeExecutable(item.path, (before ?? after)?.text)) return undefined;
  const mend = chmodCommand([item.path]);
  if (!item.before) return `The browser cannot make a new file executable. If it needs that, run: ${mend}`;
  if (!item.after) return 'If you undo this deletion, the script comes back without its executable bit.';
  if (item.from && !canMoveTo(item.path))
    return `This move is a copy, so the script loses its executable bit. Afterwards, run: ${mend}`;
  if (item.from?.toLowerCase() === item.path.toLowerCase())
    return `On a disk that ignores case this move is a copy, so the script loses its executable bit. Afterwards, run: ${mend}`;
  return undefined;
}
