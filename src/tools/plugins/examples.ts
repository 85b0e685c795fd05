// Proposes an example plugin, with the types beside it, as a change to the folder.
import { utf8 } from '../../core/bytes';
import { Failure } from '../../core/failure';
import { childOf } from '../../core/path';
import { PLUGIN_FOLDER } from '../../runtimes/plugins/code';
import types from '../../runtimes/plugins/examples/lathe-plugin.d.ts?raw';
import sortLines from '../../runtimes/plugins/examples/sort-lines.ts?raw';
import weather from '../../runtimes/plugins/examples/weather.ts?raw';
import { beginWork } from '../../workspace/workspace';
import type { Executor } from '../set';

const EXAMPLES = { weather, 'sort-lines': sortLines };

export type Example = keyof typeof EXAMPLES;

export async function proposeExample(executor: Executor, example: Example): Promise<boolean> {
  const { files, finish } = beginWork(executor.workspace);
  const path = childOf(PLUGIN_FOLDER, `${example}.ts`);
  if (await files.stat(path))
    throw new Failure('exists', `${path} already exists. Rename it to add the example again.`);
  await files.write(path, utf8(EXAMPLES[example]));
  await files.write(childOf(PLUGIN_FOLDER, 'lathe-plugin.d.ts'), utf8(types));
  return executor.propose(`Add the ${example} example plugin`, await finish());
}
