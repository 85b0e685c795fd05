// `apply_patch` in the terminal, where models trained for Codex expect it. The patch is its argument or its input.
import { utf8 } from '../../core/bytes';
import type { Path } from '../../core/path';
import { parsePatch } from '../../core/text/patch';
import type { Program } from '../program';
import { resolvePath } from '../shell/filesystem';
import { applyPatches } from './apply';

const LETTERS = { add: 'A', update: 'M', delete: 'D' };

export const applyPatch: Program = async ({ argv: [, given], stdin, cwd, machine, stdout }) => {
  const patches = parsePatch(given && given !== '-' ? given : new TextDecoder().decode(stdin));
  await applyPatches(patches, machine, async (written) => resolvePath(cwd, written).slice(1) as Path);
  const lines = patches.map((patch) => `${LETTERS[patch.kind]} ${('moveTo' in patch && patch.moveTo) || patch.path}\n`);
  stdout(utf8(`Patched:\n${lines.join('')}`));
  return 0;
};
