// The debug set.
import { Debugger } from '../../runtimes/debug/debugger';
import type { Executor, ToolSet } from '../set';
import { debugEvaluate } from './debug-evaluate';
import { debugRemoveBreakpoint } from './debug-remove-breakpoint';
import { debugSetBreakpoint } from './debug-set-breakpoint';
import { debugStart } from './debug-start';
import { debugStep } from './debug-step';
import { debugStop } from './debug-stop';
import { getBreakpoints } from './get-breakpoints';
import { getCallStack } from './get-call-stack';
import { getVariables } from './get-variables';
import { panelApi } from './panel-api';
import { debuggers } from './shared';

export function debugSet({ workspace, propose }: Executor) {
  const owner = new Debugger(workspace, propose);
  debuggers.set(workspace, owner);
  return {
    name: 'debug',
    summary: 'breakpoints and stepping in JS, TS and Python',
    tools: [
      debugSetBreakpoint,
      debugRemoveBreakpoint,
      getBreakpoints,
      debugStart,
      debugStep,
      debugStop,
      getVariables,
      getCallStack,
      debugEvaluate,
    ],
    api: panelApi(owner, workspace),
    onRejected: (changes, draft) => owner.rejected(changes, draft),
  } satisfies ToolSet;
}
