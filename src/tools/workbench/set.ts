// No tools: this set only gives the file tree and the editor their way to the disk.
import type { Executor, ToolSet } from '../set';
import { workbenchApi } from './api';
import { entriesApi } from './entries';

export function workbenchSet(executor: Executor) {
  return {
    name: 'workbench',
    summary: 'the file tree and the editor',
    tools: [],
    api: { ...workbenchApi(executor), ...entriesApi(executor) },
  } satisfies ToolSet;
}
