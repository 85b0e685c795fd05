// The diagnostics tools, and the checks that follow every change.
import type { Path } from '../../core/path';
import { checkScripts } from '../../runtimes/diagnostics/typescript/typescript';
import { beginWork, type Workspace } from '../../workspace/workspace';
import type { Executor, ToolSet } from '../set';
import { diagnosticsApi } from './api';
import { applyQuickFixTool } from './apply-quick-fix';
import { findingsOn, remarkOn } from './changes';
import { getDiagnosticsTool } from './get-diagnostics';
import { getProblemsSummaryTool } from './get-problems-summary';
import { getQuickFixesTool } from './get-quick-fixes';

const CONFIG = 'tsconfig.json' as Path;
const MANIFEST = 'package.json' as Path;

/** Loads the compiler and the project while the model thinks, so that the first edit does not wait for that. */
async function warmUp(workspace: Workspace): Promise<void> {
  if (!(await workspace.disk.stat(CONFIG)) && !(await workspace.disk.stat(MANIFEST))) return;
  await checkScripts(beginWork(workspace), [CONFIG], new AbortController().signal);
}

export function diagnosticsSet(executor: Executor) {
  const { workspace } = executor;
  let isWarm = false;
  return {
    name: 'diagnostics',
    summary: 'type errors, lint and quick fixes',
    tools: [getDiagnosticsTool, getProblemsSummaryTool, getQuickFixesTool, applyQuickFixTool],
    api: diagnosticsApi(executor),
    async ready() {
      if (!isWarm) warmUp(workspace).catch(() => {});
      isWarm = true;
    },
    afterChange: (comparison, signal) => remarkOn(workspace, comparison, signal),
    inspect: (comparison) => findingsOn(workspace, comparison),
  } satisfies ToolSet;
}
