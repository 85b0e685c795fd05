// The calls that Lathe makes for a model that works directly. No model is offered them.
import { beginWork } from '../../workspace/workspace';
import type { Executor, ToolSet } from '../set';
import { checkDraft } from './check-draft';
import { showFiles } from './show-files';
import { updateUsers } from './update-users';

export const directSet = ({ workspace }: Executor): ToolSet => ({
  name: 'direct',
  summary: "Lathe's own steps for a small model, which are offered to none",
  tools: [showFiles, updateUsers, checkDraft],
  /** From the disk, so that the model does not choose the command that judges it. */
  async testCommand() {
    const { openProject, testCommandOf } = await import('../../runtimes/finding/engine');
    return testCommandOf(await openProject(beginWork(workspace), new AbortController().signal));
  },
});
