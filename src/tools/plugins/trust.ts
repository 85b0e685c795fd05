// The question that stands between a folder's plugins and their first run.
import { unifiedDiff } from '../../core/diff';
import { formatSize, plural } from '../../core/format';
import { languageOf } from '../../core/language';
import { isWithin, type Path } from '../../core/path';
import type { Permission } from '../../core/question';
import { PLUGIN_FOLDER, type PluginCode } from '../../runtimes/plugins/code';

const MOST_SHOWN_BYTES = 300_000;
const MOST_SHOWN_FILES = 100;

/** Characters that would make code read otherwise than it runs. */
const DECEPTIVE = /[\u202a-\u202e\u2066-\u2069\u2028\u2029]|\r(?!\n)/g;

const textOf = (bytes: Uint8Array) =>
  new TextDecoder('utf-8', { ignoreBOM: true })
    .decode(bytes)
    .replace(DECEPTIVE, (found) => `⟨U+${found.charCodeAt(0).toString(16)}⟩\n`);

const isSame = (a: Uint8Array, b: Uint8Array) => a.length === b.length && a.every((byte, at) => byte === b[at]);

/** With the files that were `allowed` last, it shows only what has changed since. */
export function trustPermission(
  { plugins, files, hash }: PluginCode,
  changed: boolean,
  allowed?: PluginCode['files'],
): Permission {
  const rank = (path: Path) => {
    if (/(^|\/)node_modules\/|\.d\.ts$/.test(path)) return 3;
    return plugins.includes(path) ? 0 : isWithin(path, PLUGIN_FOLDER) ? 1 : 2;
  };
  const details: Permission['details'] = [];
  const unshown: string[] = [];
  const unchanged: Path[] = [];
  let room = MOST_SHOWN_BYTES;
  for (const [path, bytes] of [...files].sort(([a], [b]) => rank(a) - rank(b))) {
    const before = allowed?.get(path);
    if (before && isSame(before, bytes)) {
      unchanged.push(path);
      continue;
    }
    // A script is shown whatever bytes it holds, since it would run all the same.
    const isData = languageOf(path) === 'plaintext' && bytes.includes(0);
    const diff = before && !isData ? unifiedDiff(textOf(before), textOf(bytes)) : '';
    const size = diff.length || bytes.length;
    if (isData || size > room || details.length >= MOST_SHOWN_FILES) {
      unshown.push(`${path} (${formatSize(bytes.length)})`);
      continue;
    }
    room -= size;
    if (diff) details.push({ label: path, text: diff, language: 'diff' });
    else
      details.push({
        label: allowed && !before ? `${path} (new)` : path,
        text: textOf(bytes),
        language: languageOf(path),
      });
  }
  const removed = [...(allowed?.keys() ?? [])].filter((path) => !files.has(path));
  if (removed.length) details.push({ label: 'Removed', text: removed.join('\n') });
  if (unchanged.length) details.push({ label: 'Unchanged since you allowed them', text: unchanged.join('\n') });
  if (unshown.length) details.unshift({ label: 'Also allowed, but too much to show here', text: unshown.join('\n') });
  return {
    rule: `plugins:${hash}`,
    title: changed ? 'the changed plugins of this folder' : `${plural(plugins.length, 'plugin')} from this folder`,
    explanation:
      'This code adds tools for the model. It runs in a sandbox where it can read the folder; its changes go to review, and it reaches a host only after you allow that too. You are asked again when any of these files changes.',
    details,
  };
}
